if(TARGET hardening_support)
  gx_add_test(order LINK hardening_support SOURCES
    async_test.cpp
    causality.cpp
    foreign_test.cpp
    graph_test.cpp
    memory_test.cpp
    model_test.cpp
    player.cpp
    player_graphs.cpp
    script.cpp
    staging_test.cpp
    support.cpp
    waits_test.cpp
  )
endif()
