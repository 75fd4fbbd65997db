# shellcheck shell=sh
# The frames of LAYER, or of each layer that APP draws to by itself: its SurfaceViews, and a window
# that it has taken over, as NativeActivity does. gfxinfo has the frames of its other windows.
nl='
'
tab='	'
SEARCH_PERIOD_CS=200

list_layers() {
    dumpsys SurfaceFlinger --list | grep -F -e "$APP/" | while IFS= read -r name; do
        case $name in
        RequestedLayerState\{*)
            name=${name#*\{}
            id=${name##*\#}
            name=${name%\#*}\#${id%%[!0-9]*}
            ;;
        esac
        print -r -- "$name"
    done
}

# Prints a line for each window: "+" if Android draws it and so has framestats, else its title.
list_windows() {
    dumpsys gfxinfo "$APP" framestats | grep -F -e '(visibility=' -e PROFILEDATA | {
        title=''
        while read -r line; do
            case $line in
            *PROFILEDATA*) title=+ ;;
            *)
                [ -z "$title" ] || print -r -- "$title"
                title=${line%/*}
                ;;
            esac
        done
        print -r -- "$title"
    }
}

is_taken_window() {
    title=${1%%[\#\$]*}
    title=${title##* }
    case $nl$windows$nl in
    *"$nl${title#VRI-}$nl"*) ;;
    *) return 1 ;;
    esac
}

# Sets `candidates`, a name a line. Asking the app is left for when its layers have changed.
search() {
    listed=$(list_layers)
    [ -z "$known" ] || [ "$listed" != "$known" ] || return 0
    windows=$([ -z "$listed" ] || list_windows)
    known=${windows:+$listed}
    candidates='' rest=${listed:+$listed$nl}
    while [ -n "$rest" ]; do
        name=${rest%%"$nl"*} rest=${rest#*"$nl"}
        case $name in
        'Background for'* | 'Bounds for'* | 'Surface(name='*) ;;
        *SurfaceView*[\ \[]"$APP"/*) candidates=$candidates$name$nl ;;
        *) ! is_taken_window "$name" || candidates=$candidates$name$nl ;;
        esac
    done
}

# Dumps the layers in $1, and sets `drawing` to those that have frames. Each has a time of its own,
# as the search can take a while, and the times place the frames on the boot clock.
dump_layers() {
    drawing='' rest=$1
    while [ -n "$rest" ]; do
        name=${rest%%"$nl"*} rest=${rest#*"$nl"}
        read_clock
        dump=$(dumpsys SurfaceFlinger --latency "$name")
        case $dump in
        *"$tab"[1-9]*)
            print_dump "$name" '' "$preface$dump"
            drawing=$drawing$name$nl
            ;;
        esac
    done
}

# The first dumps only tell where the recording starts. --latency-clear would not do: with
# deprecate_frame_tracker it keeps the old frames, and hides the newest.
start() {
    preface="# before the recording$nl"
    known='' drawing='' search_cs=0
    candidates=${LAYER:+$LAYER$nl}
    keep_polling &
}

# shellcheck disable=SC2154
poll() {
    layers=$drawing
    if [ -z "$layers" ] || [ $((now_cs - search_cs)) -ge 0 ]; then
        [ -n "$LAYER" ] || search
        search_cs=$((now_cs + SEARCH_PERIOD_CS))
        dump_layers "$candidates"
    else
        dump_layers "$layers"
        [ "$drawing" = "$layers" ] || search_cs=$now_cs
    fi
    [ -n "$drawing" ] || print_dump "$LAYER" "$tab" ''
    preface=''
}
