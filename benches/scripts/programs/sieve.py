"""Sieves: primes, and Euler's totient."""

limit = 1000000
is_prime = [True] * (limit + 1)
is_prime[0] = is_prime[1] = False
for p in range(2, 1001):
    if is_prime[p]:
        for multiple in range(p * p, limit + 1, p):
            is_prime[multiple] = False
primes = [n for n in range(limit + 1) if is_prime[n]]
print(len(primes), sum(primes))

totient = list(range(200001))
for p in primes:
    for multiple in range(p, len(totient), p):
        totient[multiple] -= totient[multiple] // p
print(sum(totient))
