#include "stages/analyze/energy/energy_views.h"

#include "stages/analyze/ranking_chart.h"

static void put_use(Table *table, const EnergyUse *use, const Rails *rails) {
    table_put_real(table, use->power_mw);
    table_put_real(table, use->energy_mj);
    table_put_real(table,
                   rails->all.power_mw > 0 ? 100 * use->power_mw / rails->all.power_mw : NAN);
    table_put_real(table, 100 * use->coverage);
}

static const Column use_columns[] = {{"power", COLUMN_REAL, "mW"},
                                     {"energy", COLUMN_REAL, "mJ"},
                                     {"share", COLUMN_REAL, "%"},
                                     {"coverage", COLUMN_REAL, "%"},
                                     {0}};

static void write_rails(Analysis *analysis, const Rails *rails) {
    g_autoptr(Table) table = analysis_new_table(analysis, NULL, "Energy by rail", TABLE_RANKED);
    table_add_columns(table,
                      (const Column[]){{"rail", COLUMN_TEXT}, {"subsystem", COLUMN_TEXT}, {0}});
    table_add_columns(table, use_columns);
    table_add_columns(table,
                      (const Column[]){{"readings", COLUMN_INT}, {"resets", COLUMN_INT}, {0}});
    for (guint i = 0; i < rails->rails->len; i++) {
        const EnergyUse *rail = &g_array_index(rails->rails, EnergyUse, i);
        table_put_text(table, rail->name);
        table_put_text(table, rail_subsystem(rails->source, rail->track));
        put_use(table, rail, rails);
        table_put_int(table, rail->track->samples.count);
        table_put_int(table, rail->resets);
    }
}

void rails_present(Analysis *analysis, const Rails *rails) {
    write_rails(analysis, rails);
    g_autoptr(Table) table =
        analysis_new_table(analysis, "subsystems", "Energy by subsystem", TABLE_RANKED);
    table_add_column(table, "subsystem", COLUMN_TEXT, NULL);
    table_add_columns(table, use_columns);
    Chart *chart = ranking_chart_new("energy_subsystems", "Mean power by subsystem", "Power", "mW",
                                     rails->subsystems->len);
    chart_new_series(chart, "Power", SERIES_LINE);
    for (guint i = 0; i < rails->subsystems->len; i++) {
        const EnergyUse *subsystem = &g_array_index(rails->subsystems, EnergyUse, i);
        table_put_text(table, subsystem->name);
        put_use(table, subsystem, rails);
        ranking_chart_add(chart, subsystem->name, &subsystem->power_mw);
    }
    analysis_add_chart(analysis, chart);
}

static char *describe_battery(const Battery *battery) {
    if (battery->on_usb)
        return g_strconcat("on USB: ", battery->on_usb, NULL);
    if (isnan(battery->ma_per_unit))
        return g_strdup("on battery; its current is not known");
    return g_strdup_printf("on battery; current read as %s, %s when drawn%s",
                           fabs(battery->ma_per_unit) < 1 ? "µA" : "mA",
                           battery->ma_per_unit < 0 ? "negative" : "positive",
                           battery->voltage ? "" : "; no voltage was recorded, so no power");
}

void battery_present(Analysis *analysis, const Battery *battery) {
    static const Column columns[] = {
        {"supply", COLUMN_TEXT}, {"current", COLUMN_REAL, "mA"}, {"power", COLUMN_REAL, "mW"}, {0}};
    g_autofree char *supply = describe_battery(battery);
    BatteryDrain drain = battery_drain(analysis, battery, NULL);
    g_autoptr(Table) table = analysis_new_table(analysis, "battery", "Battery", TABLE_RANKED);
    table_add_columns(table, columns);
    table_put_text(table, supply);
    table_put_real(table, drain.current_ma);
    table_put_real(table, drain.power_mw);
}

static void write_fits(Analysis *analysis, const GArray *fits) {
    static const Column columns[] = {{"rail", COLUMN_TEXT},
                                     {"cpus", COLUMN_TEXT},
                                     {"cost", COLUMN_REAL, "mJ/Gcycle"},
                                     {"total_error", COLUMN_REAL, "%"},
                                     {"error_per_reading", COLUMN_REAL, "%"},
                                     {"error_of_flat_guess", COLUMN_REAL, "%"},
                                     {0}};
    g_autoptr(Table) table = analysis_new_table(
        analysis, "fit",
        "Test of the estimate: the first half's cost per cycle predicts the second", TABLE_RANKED);
    table_add_columns(table, columns);
    for (guint i = 0; i < fits->len; i++) {
        const RailFit *fit = &g_array_index(fits, RailFit, i);
        g_autofree char *cpus = clock_domain_name(fit->cpus);
        table_put_text(table, fit->rail->name);
        table_put_text(table, cpus);
        table_put_real(table, fit->mj_per_gcycle);
        table_put_real(table, fit->total_error);
        table_put_real(table, fit->step_error);
        table_put_real(table, fit->flat_error);
    }
}

void estimate_present(Analysis *analysis, const Estimate *estimate) {
    const char *title = "Estimated CPU energy by process";
    g_autoptr(Table) table = analysis_new_table(analysis, "estimate", title, TABLE_RANKED);
    table_add_columns(
        table, (const Column[]){{"process", COLUMN_TEXT}, {"estimate", COLUMN_REAL, "mJ"}, {0}});
    Chart *chart = ranking_chart_new("energy_estimate", title, "Estimated energy", "mJ",
                                     estimate->ranked->len);
    chart_new_series(chart, "Estimate", SERIES_LINE);
    for (guint i = 0; i < estimate->ranked->len; i++) {
        const Consumer *process = estimate->ranked->pdata[i];
        table_put_text(table, process->name);
        table_put_real(table, estimate->process_mj[process->rank]);
        ranking_chart_add(chart, process->name, &estimate->process_mj[process->rank]);
    }
    analysis_add_chart(analysis, chart);
    write_fits(analysis, estimate->fits);
}
