hop8_module(cart USES hop8_base hop8_files)
target_link_libraries(hop8_cart PRIVATE nlohmann_json::nlohmann_json)

# Each shared library costs time at every start, so take the static one where the system has it.
find_library(PUGIXML_STATIC_LIBRARY libpugixml.a)
if(PUGIXML_STATIC_LIBRARY)
  target_link_libraries(hop8_cart PRIVATE ${PUGIXML_STATIC_LIBRARY})
  target_include_directories(hop8_cart SYSTEM PRIVATE
    $<TARGET_PROPERTY:pugixml::pugixml,INTERFACE_INCLUDE_DIRECTORIES>)
else()
  target_link_libraries(hop8_cart PRIVATE pugixml::pugixml)
endif()
