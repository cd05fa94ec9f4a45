class_name Benchmark
extends TestCase
## The base of every engine benchmark. A `bench_*` method checks that the answers agree, and reports its figures.
## A missed target is shown, and fails nothing: times vary too much for that.


## The shortest of several runs, in microseconds.
func best_usec(job: Callable, runs := 5) -> float:
	var best := INF
	for _run: int in runs:
		var start := Time.get_ticks_usec()
		job.call()
		best = minf(best, Time.get_ticks_usec() - start)
	return best


## Shows how many times less than the rival we take. A target of 0 is none.
func report(job: String, ours: float, rival: float, unit: String, target_ratio := 0.0) -> void:
	var ratio := rival / ours
	var goal := _goal(ratio >= target_ratio, "%sx" % target_ratio) if target_ratio > 0.0 else ""
	remark("%-58s %11.3f against %11.3f %-3s %7.2fx%s" % [job, ours, rival, unit, ratio, goal])


## Shows a figure that should be at most the limit.
func report_limit(job: String, value: float, unit: String, limit := INF) -> void:
	var goal := _goal(value <= limit, "at most %s" % limit) if limit < INF else ""
	remark("%-58s %11.3f %s%s" % [job, value, unit, goal])


## The memory that the process holds. Where the system does not tell, it is NAN and the benchmark is marked as skipped.
func resident_bytes() -> float:
	var status := FileAccess.open("/proc/self/status", FileAccess.READ)
	if status == null:
		skip("only Linux says how much memory a process has")
		return NAN
	var line := ""
	while not line.begins_with("VmRSS:"):
		line = status.get_line()
	return line.to_int() * 1024.0


func _goal(is_met: bool, goal: String) -> String:
	return "  (target %s: %s)" % [goal, "met" if is_met else "MISSED"]
