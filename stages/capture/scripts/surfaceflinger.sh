# shellcheck shell=sh
# The frames of LAYER, or of APP's SurfaceView, which is looked up each time as it comes and goes.
find_layer() {
    dumpsys SurfaceFlinger --list | {
        plain='' blast=''
        while IFS= read -r name; do
            case $name in
            RequestedLayerState\{*)
                name=${name#*\{}
                id=${name##*\#}
                name=${name%\#*}\#${id%%[!0-9]*}
                ;;
            esac
            case $name in
            *'Background for'*) ;;
            *SurfaceView*[\ \[]"$APP"/*BLAST*) blast=$name ;;
            *SurfaceView*[\ \[]"$APP"/*) plain=$name ;;
            esac
        done
        printf '%s' "${blast:-$plain}"
    }
}

# Frames from before the recording would be counted in it.
start() {
    dumpsys SurfaceFlinger --latency-clear >/dev/null
    keep_polling &
}

# A layer without frames gives one line and no tab.
poll() {
    layer=${LAYER:-$(find_layer)}
    print_dump "$layer" '	' "$([ -z "$layer" ] || dumpsys SurfaceFlinger --latency "$layer")"
}
