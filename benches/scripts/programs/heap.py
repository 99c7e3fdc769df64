"""A heap: Dijkstra's shortest path across a grid."""

import heapq

size = 320
cost = [[(i * i * 31 + j * 17 + i * j) % 9 + 1 for j in range(size)] for i in range(size)]
distance = [[10**9] * size for _ in range(size)]
distance[0][0] = 0
queue = [(0, 0, 0)]
while queue:
    d, i, j = heapq.heappop(queue)
    if d > distance[i][j]:
        continue
    for a, b in ((i + 1, j), (i - 1, j), (i, j + 1), (i, j - 1)):
        if 0 <= a < size and 0 <= b < size and d + cost[a][b] < distance[a][b]:
            distance[a][b] = d + cost[a][b]
            heapq.heappush(queue, (distance[a][b], a, b))
print(distance[-1][-1])
