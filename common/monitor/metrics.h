/* metrics.h - the process's numbers, for Prometheus. Any thread may change them. */
#pragma once
#include <glib.h>

/* Define each as a static, with only its first two members. It is shown from its first use on. */
typedef struct ScgMetric {
    const char *name; /* a counter's ends in _total */
    const char *help;
    _Atomic gint64 value;
    _Atomic int is_listed;
    struct ScgMetric *next;
} ScgMetric;

void scg_metric_add(ScgMetric *metric, gint64 amount);
void scg_metric_set(ScgMetric *metric, gint64 value);

/* Appends all of them, and the process's use of CPU and memory, in Prometheus's text format. */
void scg_metrics_write(GString *out);
/* Appends the HELP and TYPE lines that come before a metric's samples. */
void scg_metrics_write_heading(GString *out, const char *name, const char *help);
