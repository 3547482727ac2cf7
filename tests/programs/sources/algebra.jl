# Prints true if a product, a dot, a solve, a Cholesky factor, a triangular solve and three spectra are right.
using LinearAlgebra
n = 150
a = [sin(i * j) for i in 1:n, j in 1:n] + n * I
b = [cos(i + j^2) for i in 1:n, j in 1:n]
product = [sum(a[i, :] .* b[:, j]) for i in 1:n, j in 1:n]
agree(x, y) = isapprox(x, y; rtol = 1e-12)
r = cholesky(a' * a).U
spectra = agree(reverse(eigen(Symmetric(a' * a)).values), svd(a).S .^ 2) && agree(sum(eigen(a + b).values), tr(a + b))
print(spectra && agree(a * b, product) && agree(dot(b, b), sum(b .^ 2)) && agree(a \ product, b) &&
      agree(r \ (r' \ (a' * product)), b))
