# Prints true if a product, a solve, a Cholesky factor, a triangular solve and three spectra are right.
set.seed(1)
n <- 150
a <- matrix(runif(n * n), n) + n * diag(n)
b <- matrix(runif(n * n), n)
product <- apply(b, 2, function(column) colSums(t(a) * column))
close <- function(x, y) isTRUE(all.equal(x, y, tolerance = 1e-12))
r <- chol(crossprod(a))
solved <- backsolve(r, backsolve(r, crossprod(a, product), transpose = TRUE))
s <- svd(a)$d
spectra <- close(eigen(crossprod(a))$values, s^2) && close(Re(sum(eigen(a)$values)), sum(diag(a)))
cat(tolower(spectra && close(a %*% b, product) && close(solve(a, product), b) && close(solved, b)))
