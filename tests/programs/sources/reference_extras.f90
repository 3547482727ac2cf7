! The subroutines that the drop-ins add to OpenBLAS. Their output is compared with the reference library's.
program reference_extras
   implicit none
   real :: s(3) = [3, -12, 4], rs
   double precision :: d(3) = [3, -12, 4], rd
   complex :: c(2) = [(1, -2), (2, 4)], e(2) = [(3, 1), (0, 2)], rc
   complex(8) :: z(2) = [(1, -2), (2, 4)], y(2) = [(3, 1), (0, 2)], rz
   integer :: i, n

   call scabs1sub(c, rs); call dcabs1sub(z, rd); print *, rs, rd
   do n = 0, 2, 2
      call sdotsub(n, s, 2, s, 1, rs); call ddotsub(n, d, 2, d, 1, rd); print *, rs, rd
      call sdsdotsub(n, 0.5, s, 2, s, 1, rs); call dsdotsub(n, s, 2, s, 1, rd); print *, rs, rd
      call cdotcsub(n, c, 1, e, 1, rc); call zdotcsub(n, z, 1, y, 1, rz); print *, rc, rz
      call cdotusub(n, c, 1, e, 1, rc); call zdotusub(n, z, 1, y, 1, rz); print *, rc, rz
      call sasumsub(n, s, 2, rs); call dasumsub(n, d, 2, rd); print *, rs, rd
      call scasumsub(n, c, 1, rs); call dzasumsub(n, z, 1, rd); print *, rs, rd
      call snrm2sub(n, s, 2, rs); call dnrm2sub(n, d, 2, rd); print *, rs, rd
      call scnrm2sub(n, c, 1, rs); call dznrm2sub(n, z, 1, rd); print *, rs, rd
      call isamaxsub(n, s, 1, i); print *, i
      call idamaxsub(n, d, 1, i); print *, i
      call icamaxsub(n, c, 1, i); print *, i
      call izamaxsub(n, z, 1, i); print *, i
   end do
end program
