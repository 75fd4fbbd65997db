"""What SELinux allows on a user build. The files named are in system/sepolicy."""

# The API level from which private/genfs_contexts labels an event debugfs_tracing, which the shell
# and Perfetto may write. Any other is debugfs_tracing_debug, which shell.te keeps for debug builds.
EVENTS = {
    "sched/sched_switch": 28, "sched/sched_wakeup": 28, "sched/sched_blocked_reason": 28,
    "power/cpu_frequency": 28, "power/cpu_frequency_limits": 28, "power/cpu_idle": 28,
    "binder/binder_transaction": 28, "binder/binder_transaction_received": 28,
    "power/gpu_frequency": 29, "kmem/rss_stat": 29, "gpu_mem/gpu_mem_total": 30,
    "sched/sched_waking": 31, "thermal/thermal_temperature": 31, "sched/sched_process_exec": 99,
}

# Of the files of sysfs that are sampled, public/domain.te lets the shell read only those of
# sysfs_devices_system_cpu. Vendors often allow more.
DENIED_NODES = r"sys/(?!devices/system/cpu/|kernel/(debug/)?tracing)|proc/clk/"
