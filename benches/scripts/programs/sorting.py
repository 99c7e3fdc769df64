"""Sorting: a merge sort, and the built-in sort with keys."""


def merge_sort(items: list[int]) -> list[int]:
    if len(items) < 2:
        return items
    left, right = merge_sort(items[: len(items) // 2]), merge_sort(items[len(items) // 2 :])
    merged, i, j = [], 0, 0
    while i < len(left) and j < len(right):
        if left[i] <= right[j]:
            merged.append(left[i])
            i += 1
        else:
            merged.append(right[j])
            j += 1
    return merged + left[i:] + right[j:]


values, state = [], 1
for _ in range(60000):
    state = state * 48271 % 2147483647
    values.append(state)
print(merge_sort(values) == sorted(values))
print(sorted(values, key=lambda v: (v % 1000, -v))[:3])
