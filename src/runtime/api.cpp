#include "runtime/api.hpp"

#include <array>

namespace hop8 {

ApiSubject drawing_api();
ApiSubject text_api();
ApiSubject map_api();
ApiSubject collision_api();
ApiSubject input_api();
ApiSubject flow_api();
ApiSubject maths_api();
ApiSubject tables_api();
ApiSubject strings_api();
ApiSubject memory_api();
ApiSubject sound_api();
ApiSubject storage_api();
ApiSubject system_api();
ApiSubject compatibility_api();

std::span<const ApiSubject> api_subjects() {
  static const std::array kSubjects = {
      drawing_api(), text_api(),    map_api(),    collision_api(),     input_api(),
      sound_api(),   flow_api(),    maths_api(),  tables_api(),        strings_api(),
      memory_api(),  storage_api(), system_api(), compatibility_api(),
  };
  return kSubjects;
}

}  // namespace hop8
