# shellcheck shell=sh
# The thermal HAL's sensors, which the shell may ask for where it may not read sysfs.
poll() {
    dump=$(dumpsys thermalservice)
    case $dump in
    *'temperatures from HAL:'*'Temperature{'*) ;;
    *'HAL Ready'*) dump='its thermal HAL gives no temperatures' ;;
    esac
    print_dump '' 'Temperature{' "$dump"
}
