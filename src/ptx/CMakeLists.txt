gx_add_layer(ptx USES base SOURCES
  bodies.cpp
  constants.cpp
  lexer.cpp
  parse.cpp
  sections.cpp
  syntax.cpp
  variables.cpp
)
