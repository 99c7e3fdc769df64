"""Dynamic programming: a longest common subsequence and a knapsack."""


def common_length(a: list[int], b: list[int]) -> int:
    table = [[0] * (len(b) + 1) for _ in range(len(a) + 1)]
    for i in range(1, len(a) + 1):
        for j in range(1, len(b) + 1):
            if a[i - 1] == b[j - 1]:
                table[i][j] = table[i - 1][j - 1] + 1
            else:
                table[i][j] = max(table[i - 1][j], table[i][j - 1])
    return table[-1][-1]


print(common_length([i * i % 17 for i in range(800)], [i * 7 % 13 for i in range(800)]))

best = [0] * 4001
for item in range(1, 121):
    size, worth = item * 37 % 101 + 1, item * 53 % 97
    for room in range(4000, size - 1, -1):
        best[room] = max(best[room], best[room - size] + worth)
print(best[-1])
