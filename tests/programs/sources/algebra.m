% Prints true if a product, a solve, a Cholesky factor, a triangular solve and three spectra are right.
rand("seed", 1);
n = 150;
a = rand(n) + n * eye(n);
b = rand(n);
product = squeeze(sum(a .* reshape(b, 1, n, n), 2));
close = @(x, y) norm(x - y, "fro") < 1e-12 * norm(y, "fro");
r = chol(a' * a);
spectra = close(flipud(eig(a' * a)), svd(a) .^ 2) && close(sum(eig(a)), trace(a));
disp(mat2str(spectra && close(a * b, product) && close(a \ product, b) && close(r \ (r' \ (a' * product)), b)));
