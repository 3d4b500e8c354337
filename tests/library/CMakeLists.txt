set(AUTOPOOL_SOURCE_ROOT ${PROJECT_SOURCE_DIR})
include(${PROJECT_SOURCE_DIR}/cmake/autopool-contract.cmake)

foreach(backend ${backends})
    autopool_add_contract(${backend})
endforeach()
