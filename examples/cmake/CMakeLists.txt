cmake_minimum_required(VERSION 3.18)
project(row_major_product C)

find_package(gpublas 0.1 REQUIRED)
add_executable(row_major_product ../row_major_product.c)
target_link_libraries(row_major_product PRIVATE gpublas::gpublas)
