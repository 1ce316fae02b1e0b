# The tracer does not link the core: child processes load it, and need neither git nor a store.
Python_add_library(_tracer MODULE WITH_SOABI
  callbacks.c credit.c events.c hook_evaluation.c hook_monitoring.c module.c renumber.c sites.c
  subscripts.c)
find_package(Threads REQUIRED)
target_link_libraries(_tracer PRIVATE Threads::Threads)
install(TARGETS _tracer DESTINATION tiebreak)
