! dgemm is gpublas's, and dasum is OpenBLAS's.
program product
   implicit none
   double precision, external :: dasum
   double precision :: a(2, 2) = reshape([2, 1, 3, 4], [2, 2]), b(2, 2) = reshape([1, 3, 2, 4], [2, 2]), c(2, 2)
   call dgemm('N', 'N', 2, 2, 2, 1d0, a, 2, b, 2, 0d0, c, 2)
   print '(5(i0, :, " "))', nint(c), nint(dasum(4, c, 1))
end program
