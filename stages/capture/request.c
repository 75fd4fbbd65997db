#include "stages/capture/request.h"

const NodeMetricInfo node_metrics[NODE_METRIC_COUNT] = {
    [NODE_STAT] = {"stat", CONTENT_TICKS},
    [NODE_CPU_FREQ] = {"cpu_freq", CONTENT_FREQUENCY, TRUE},
    [NODE_GPU_FREQ] = {"gpu_freq", CONTENT_FREQUENCY},
    [NODE_DDR_FREQ] = {"ddr_freq", CONTENT_FREQUENCY},
    [NODE_DSU_FREQ] = {"dsu_freq", CONTENT_FREQUENCY},
    [NODE_THERMAL_ZONE] = {"thermal_zone", CONTENT_NUMBER, TRUE},
    [NODE_CPU_FREQ_TABLE] = {"cpu_freq_table", CONTENT_TABLE, TRUE},
    [NODE_GPU_FREQ_TABLE] = {"gpu_freq_table", CONTENT_TABLE},
    [NODE_DDR_FREQ_TABLE] = {"ddr_freq_table", CONTENT_TABLE},
    [NODE_THERMAL_ZONE_NAME] = {"thermal_zone_name", CONTENT_NAME, TRUE},
};

static void device_node_clear(gpointer data) {
    DeviceNode *node = data;
    g_free(node->path);
    g_clear_pointer(&node->match, g_regex_unref);
}

CaptureRequest *capture_request_new(void) {
    CaptureRequest *request = g_new0(CaptureRequest, 1);
    request->nodes = g_array_new(FALSE, FALSE, sizeof(DeviceNode));
    g_array_set_clear_func(request->nodes, device_node_clear);
    request->zones = g_array_new(FALSE, FALSE, sizeof(guint));
    request->strings = g_string_chunk_new(256);
    return request;
}

void capture_request_free(CaptureRequest *request) {
    if (!request)
        return;
    g_array_unref(request->nodes);
    g_array_unref(request->zones);
    g_string_chunk_free(request->strings);
    g_free(request);
}

const char *capture_request_keep(CaptureRequest *request, const char *text) {
    return text ? g_string_chunk_insert(request->strings, text) : NULL;
}
