# What `cmake --install` gives. Every path in it is relative, so the result can be moved.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/gx)

install(TARGETS gx EXPORT gx INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
if(GX_DLLTOOL)
  install(FILES $<TARGET_LINKER_FILE:gx> TYPE LIB RENAME libgx.dll.a)
endif()
install(DIRECTORY include/gx TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)

install(EXPORT gx NAMESPACE gx:: FILE gxTargets.cmake DESTINATION ${package_folder})
install(FILES cmake/gxConfig.cmake cmake/GxAddModule.cmake DESTINATION ${package_folder})
write_basic_package_version_file(gxConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/gxConfigVersion.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH headers_from_library ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/gx.pc.in gx.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/gx.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(GX_BUILD_COMMAND)
  file(RELATIVE_PATH library_from_command ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  # In the Pascal archive, the library lies beside the command.
  set_target_properties(gx_command PROPERTIES INSTALL_RPATH "$ORIGIN/${library_from_command};$ORIGIN")
  install(TARGETS gx_command EXPORT gx)
endif()
