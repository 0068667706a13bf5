# Writes the bytes of INPUT to OUTPUT as the C++ constant hop8::embedded::SYMBOL.
file(READ ${INPUT} hex HEX)
file(SIZE ${INPUT} size)
string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
file(WRITE ${OUTPUT} "#include <string_view>
namespace hop8::embedded {
extern const std::string_view ${SYMBOL};
constinit const std::string_view ${SYMBOL}{\"${bytes}\", ${size}};
}
")
