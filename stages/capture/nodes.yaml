# Where devices keep each metric. The first node that gives a value is used.
# docs/recording.md explains the keys. The device families are those that tracecat names.
stat:
  - {path: /proc/stat}

cpu_freq:
  - {path: /sys/devices/system/cpu/cpu*/cpufreq/scaling_cur_freq, unit: kHz}
cpu_freq_table:
  - {path: /sys/devices/system/cpu/cpu*/cpufreq/scaling_available_frequencies, unit: kHz}

gpu_freq:
  # MHz on Snapdragon, and kHz on Exynos
  - {path: /sys/kernel/gpu/gpu_clock, unit: auto}
  # Snapdragon
  - {path: /sys/class/kgsl/kgsl-3d0/devfreq/cur_freq, unit: Hz}
  # Kirin
  - {path: /sys/class/devfreq/gpufreq/cur_freq, unit: Hz}
  # Tensor
  - {path: /sys/devices/platform/1c500000.mali/cur_freq, unit: kHz}
  # MediaTek. The first is so spelled, and starts with the step's number.
  - {path: /sys/kernel/ged/hal/current_freqency, unit: kHz, match: '^\S+\s+(\d+)'}
  - {path: /sys/class/devfreq/13000000.mali/cur_freq, unit: Hz}
  # A Mali at any address: later Tensors, then Exynos
  - {path: /sys/class/misc/mali0/device/cur_freq, unit: auto}
  - {path: /sys/class/misc/mali0/device/clock, unit: auto}
gpu_freq_table:
  - {path: /sys/kernel/gpu/gpu_freq_table, unit: auto}
  - {path: /sys/class/kgsl/kgsl-3d0/devfreq/available_frequencies, unit: Hz}
  - {path: /sys/class/devfreq/gpufreq/available_frequencies, unit: Hz}
  - {path: /sys/devices/platform/1c500000.mali/available_frequencies, unit: kHz}
  - {path: /sys/class/devfreq/13000000.mali/available_frequencies, unit: Hz}
  - {path: /sys/class/misc/mali0/device/available_frequencies, unit: auto}

ddr_freq:
  # Dimensity 9000
  - path: /sys/devices/platform/1c00f000.dvfsrc/helio-dvfsrc/dvfsrc_dump
    unit: kHz
    match: '^DDR\D*(\d+)\s*khz'
  # Snapdragon, then Snapdragon 8+
  - {path: /sys/kernel/debug/clk/measure_only_mccc_clk/clk_measure, unit: Hz}
  - {path: /proc/clk/mc_cc_debug_mux/clk_measure, unit: Hz}
  # Kirin
  - {path: /sys/class/devfreq/ddrfreq/cur_freq, unit: Hz}
  # Tensor
  - {path: /sys/class/devfreq/17000010.devfreq_mif/cur_freq, unit: kHz}
  # MediaTek
  - {path: /sys/class/devfreq/mtk-dvfsrc-devfreq/cur_freq, unit: Hz}
  # Snapdragon 8 Gen 1
  - {path: /sys/devices/system/cpu/bus_dcvs/DDR/cur_freq, unit: kHz}
ddr_freq_table:
  - {path: /sys/class/devfreq/ddrfreq/available_frequencies, unit: Hz}
  - {path: /sys/class/devfreq/17000010.devfreq_mif/available_frequencies, unit: kHz}
  - {path: /sys/class/devfreq/mtk-dvfsrc-devfreq/available_frequencies, unit: Hz}
  - {path: /sys/devices/system/cpu/bus_dcvs/DDR/available_frequencies, unit: kHz}

dsu_freq:
  # Snapdragon
  - {path: "/sys/class/devfreq/18590000.qcom,devfreq-l3:qcom,cpu*-cpu-l3-lat/cur_freq", unit: Hz}

thermal_zone:
  - {path: /sys/class/thermal/thermal_zone*/temp}
  - {path: /sys/devices/virtual/thermal/thermal_zone*/temp}
thermal_zone_name:
  - {path: /sys/class/thermal/thermal_zone*/type}
  - {path: /sys/devices/virtual/thermal/thermal_zone*/type}
