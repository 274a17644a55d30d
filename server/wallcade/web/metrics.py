"""The metrics that a server, a relay and `wallcade replay` all have."""

from collections.abc import Iterator

from prometheus_client import CollectorRegistry, ProcessCollector
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from wallcade.transport.fanout import Fanout


class FanoutMetrics(Collector):
    def __init__(self, fanout: Fanout) -> None:
        self._fanout = fanout

    def collect(self) -> Iterator[Metric]:
        connections = GaugeMetricFamily("wallcade_clients", "Open connections.", labels=["role"])
        for role, count in self._fanout.counts.items():
            connections.add_metric([role], count)
        yield connections
        help_ = "States that a connection wanted, but was too far behind for."
        yield CounterMetricFamily("wallcade_skipped_frames", help_, self._fanout.skipped)


def registry_for(fanout: Fanout) -> CollectorRegistry:
    registry = CollectorRegistry()
    registry.register(FanoutMetrics(fanout))
    ProcessCollector(registry=registry)
    return registry
