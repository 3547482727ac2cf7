cmake_minimum_required(VERSION 3.18)
project(find_blas Fortran)

find_package(BLAS REQUIRED)
add_executable(product ../product.f90)
target_link_libraries(product PRIVATE BLAS::BLAS)
