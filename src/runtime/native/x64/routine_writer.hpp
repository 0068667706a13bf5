// Writes the routines of routines.hpp.
#pragma once

#include "runtime/native/x64/routines.hpp"

namespace hop8::native {

class RoutineWriter {
 public:
  RoutineWriter(Assembler& assembler, Data& data, Translate translate, void* engine)
      : a_(assembler), data_(data), translate_(translate), engine_(engine) {}

  std::optional<Routines> write(CodeSpace& space);

 private:
  using Mark = Assembler::Mark;
  using CallInfo = lua::CallInfo;
  using Node = lua::Node;
  using Table = lua::Table;
  using Thread = lua::Thread;

  // To and from C++, and values: routines.cpp
  template <typename Function>
  Function function_at(Mark mark) const;
  static Mark slow(SlowPath path);
  void align_stack(int room);
  void restore_stack();
  void load_base();
  template <typename Body>
  Mark write_entrance(Body body);
  void write_slow_paths();
  Mark write_to_floats();
  Mark write_equal();

  // Calls: call_routines.cpp
  Mark write_refuse();
  Mark write_prepare(Mark refuse);
  Xbyak::Address code_of_callee();
  Mark write_call(Mark refuse);
  void write_c_frame(Mark refuse);
  void write_c_results();
  Mark write_tail_call(Mark refuse, Mark prepare);

  // Tables: table_routines.cpp
  void find_home(const Xbyak::Reg64& node, const Xbyak::Reg64& table, const Xbyak::Reg64& key);
  void bytes_to_nodes(const Xbyak::Reg32& distance);
  void write_search(const Xbyak::Reg64& table, const Xbyak::Reg64& key, Mark absent, Mark emptied);
  void widen_key();
  void write_hint();
  void require_no_metamethod(const Xbyak::Reg64& table, int event, Mark otherwise);
  void write_link(const Xbyak::Reg64& from, const Xbyak::Reg64& to);
  void write_chaining(Mark unplaced);
  Mark write_place_field();
  Mark write_get_field();
  void write_number_search(Mark absent, Mark unsure);
  Mark write_find_number();
  Mark write_length();

  Assembler& a_;
  Data& data_;
  Translate translate_;
  void* engine_;
};

}  // namespace hop8::native
