set(AUTOPOOL_INCLUDE_DIR ${CMAKE_CURRENT_SOURCE_DIR}/include CACHE INTERNAL "")
set(AUTOPOOL_CHECKED_SOURCE ${CMAKE_CURRENT_SOURCE_DIR}/checked.c CACHE INTERNAL "")
include(${PROJECT_SOURCE_DIR}/cmake/autopool-backend.cmake)

autopool_add_backend(ccarray ccarray.c)
autopool_add_backend(vector vector.c)
autopool_add_backend(vector_keep vector.c DEFINITIONS VECTOR_KEEPS_CAPACITY=1)
autopool_add_backend(intrusive intrusive.c)
