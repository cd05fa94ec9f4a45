extends Benchmark
## SpatialIndex2D against PhysicsServer2D, both holding the same evenly spread circles, and its batch calls
## against its own slower ways.

const RADIUS := 4.0
const QUERY_RADIUS := 30.0
const RAY_LENGTH := 1000.0
const QUERIES := 2000
const HITS := 8
const BULLETS := 5000
const PIERCED := 5
const ROUNDS := 5

var _index := SpatialIndex2D.new()
var _centers := PackedVector2Array()
var _origins := PackedVector2Array()
var _directions := PackedVector2Array()
var _rng := RandomNumberGenerator.new()

var _space: RID
var _circle: RID
var _probe: RID
var _bodies: Array[RID] = []
var _state: PhysicsDirectSpaceState2D


func bench_against_the_physics_server() -> void:
	_scatter(100_000)
	_fill_physics_server()
	await physics_frames(2)
	_state = PhysicsServer2D.space_get_direct_state(_space)
	_race("query_ball, against intersect_shape", _query_ball, _intersect_shape, 14.0)
	_race("raycast, against intersect_ray", _raycast, _intersect_ray, 10.0)
	_race("8 hits of iter_ray, against intersect_ray with exclusions", _iter_ray, _intersect_ray_repeatedly, 4.0)
	_race_moves()
	for rid: RID in _bodies + [_circle, _probe, _space]:
		PhysicsServer2D.free_rid(rid)


func bench_a_million_circles() -> void:
	_scatter(1_000_000)
	report_limit("1,000,000 circles: set_balls", best_usec(_index.set_balls.bind(_centers, [RADIUS]), 3) / 1e3, "ms")
	for job: Array in [["query_ball", _query_ball], ["raycast", _raycast], ["8 hits of iter_ray", _iter_ray]]:
		check(job[1].call() > 0.0)
		report_limit("1,000,000 circles: " + job[0], best_usec(job[1]) / QUERIES, "µs")


func bench_piercing_bullets() -> void:
	_scatter(100_000)
	var from := _centers.slice(0, BULLETS)
	var to := from.duplicate()
	for i: int in BULLETS:
		from[i] += Vector2(7.0, 7.0)
		to[i] = from[i] + _directions[i % QUERIES] * 200.0
	var ours := func() -> int: return _index.pierce_many(from, to, PIERCED).ids.size()
	var rival := func() -> int:
		var found := PackedInt64Array()
		for i: int in BULLETS:
			var left := PIERCED
			for hit: RayHit2D in _index.iter_ray(from[i], to[i] - from[i], from[i].distance_to(to[i]), -1, 0.0, true):
				found.append(hit.id)
				left -= 1
				if left == 0:
					break
		return found.size()
	check_equal(ours.call(), rival.call())
	var best := _take_turns(ours, rival) / 1e3
	report("5,000 bullets by pierce_many, against iter_ray loops", best.x, best.y, "ms", 8.0)


func bench_a_crowd() -> void:
	_scatter(10_000)
	var restore := _index.restore.bind(_index.snapshot())
	for job: Array in [["snapshot", _index.snapshot], ["restore", restore]]:
		var best := _take_turns(job[1], _index.set_balls.bind(_centers, [RADIUS]))
		report(job[0] + " of 10,000, against set_balls", best.x, best.y, "µs", 0.5)
	var ids := _index.get_ids()
	for i: int in 60:
		_index.add_oriented_box(Transform2D(i, _origins[i]), Vector2(160.0, 16.0), 2)
	var motions := _centers.duplicate()
	for i: int in ids.size():
		motions[i] = _centers[i].direction_to(Vector2(1000.0, 1000.0))
	for stage: String in ["loose", "packed"]:
		var times := _take_turns(_index.move_crowd.bind(ids, motions, 2, 1), _index.separation.bind(ids)) / 1e3
		report("move_crowd of 10,000, %s, against separation" % stage, times.x, times.y, "ms", 0.5)
		for _frame: int in 600:
			check_equal(_index.move_crowd(ids, motions, 2, 1).size(), ids.size())


## The best times of the two, in microseconds.
func _take_turns(ours: Callable, rival: Callable) -> Vector2:
	var best := Vector2.INF
	for _round: int in ROUNDS:
		best = best.min(Vector2(best_usec(ours, 3), best_usec(rival, 3)))
	return best


## Each job sums its answers. The server works in single precision, so it may differ on a few grazes.
func _race(job: String, ours: Callable, rival: Callable, target: float) -> void:
	var answer: float = ours.call()
	check_near(rival.call(), answer, answer * 0.005, job)
	var best := _take_turns(ours, rival)
	report(job, best.x / QUERIES, best.y / QUERIES, "µs", target)


## Every circle flies straight. The times are means over the frames, so they include our occasional rebuilds.
func _race_moves() -> void:
	var velocities := PackedVector2Array()
	for _i: int in _centers.size():
		velocities.append(Vector2(_rng.randf_range(-2.0, 2.0), _rng.randf_range(-2.0, 2.0)))
	var parameters := _probe_parameters()
	parameters.transform = Transform2D(0.0, _origins[0])
	var found := [0, 0]
	var ours := func() -> void:
		_index.move_all(_centers)
		found[0] += _index.query_ball(_origins[0], QUERY_RADIUS).size()
	var rival := func() -> void:
		for i: int in _centers.size():
			PhysicsServer2D.body_set_state(
				_bodies[i], PhysicsServer2D.BODY_STATE_TRANSFORM, Transform2D(0.0, _centers[i])
			)
		found[1] += _state.intersect_shape(parameters, 256).size()
	var total := Vector2.ZERO
	for _frame: int in 30:
		for i: int in _centers.size():
			_centers[i] += velocities[i]
		total += Vector2(best_usec(ours, 1), best_usec(rival, 1)) / 30e3
	check_equal(found[0], found[1])
	report("move_all and a query, against setting each transform", total.x, total.y, "ms", 20.0)


func _scatter(count: int) -> void:
	_rng.seed = 1
	var side := 20.0 * sqrt(count)
	for _i: int in count:
		_centers.append(Vector2(_rng.randf(), _rng.randf()) * side)
	for _i: int in QUERIES:
		_origins.append(Vector2(_rng.randf(), _rng.randf()) * side)
		_directions.append(Vector2.from_angle(_rng.randf() * TAU))
	_index.set_balls(_centers, [RADIUS])


## Static bodies are the server's cheapest: it looks for no pairs among them.
func _fill_physics_server() -> void:
	_space = PhysicsServer2D.space_create()
	PhysicsServer2D.space_set_active(_space, true)
	_circle = PhysicsServer2D.circle_shape_create()
	PhysicsServer2D.shape_set_data(_circle, RADIUS)
	_probe = PhysicsServer2D.circle_shape_create()
	PhysicsServer2D.shape_set_data(_probe, QUERY_RADIUS)
	for center: Vector2 in _centers:
		var body := PhysicsServer2D.body_create()
		PhysicsServer2D.body_set_mode(body, PhysicsServer2D.BODY_MODE_STATIC)
		PhysicsServer2D.body_set_state(body, PhysicsServer2D.BODY_STATE_TRANSFORM, Transform2D(0.0, center))
		PhysicsServer2D.body_add_shape(body, _circle)
		PhysicsServer2D.body_set_space(body, _space)
		_bodies.append(body)


func _probe_parameters() -> PhysicsShapeQueryParameters2D:
	var parameters := PhysicsShapeQueryParameters2D.new()
	parameters.shape_rid = _probe
	return parameters


func _query_ball() -> float:
	var count := 0
	for origin: Vector2 in _origins:
		count += _index.query_ball(origin, QUERY_RADIUS).size()
	return count


func _intersect_shape() -> float:
	var parameters := _probe_parameters()
	var count := 0
	for origin: Vector2 in _origins:
		parameters.transform = Transform2D(0.0, origin)
		count += _state.intersect_shape(parameters, 32).size()
	return count


func _raycast() -> float:
	var total := 0.0
	for i: int in QUERIES:
		var hit := _index.raycast(_origins[i], _directions[i], RAY_LENGTH)
		if hit != null:
			total += _origins[i].distance_to(hit.position)
	return total


func _intersect_ray() -> float:
	var parameters := PhysicsRayQueryParameters2D.new()
	var total := 0.0
	for i: int in QUERIES:
		parameters.from = _origins[i]
		parameters.to = _origins[i] + _directions[i] * RAY_LENGTH
		var hit := _state.intersect_ray(parameters)
		if not hit.is_empty():
			total += _origins[i].distance_to(hit.position)
	return total


func _iter_ray() -> float:
	var total := 0.0
	for i: int in QUERIES:
		var count := 0
		for hit: RayHit2D in _index.iter_ray(_origins[i], _directions[i], RAY_LENGTH):
			total += _origins[i].distance_to(hit.position)
			count += 1
			if count == HITS:
				break
	return total


func _intersect_ray_repeatedly() -> float:
	var parameters := PhysicsRayQueryParameters2D.new()
	var total := 0.0
	for i: int in QUERIES:
		parameters.from = _origins[i]
		parameters.to = _origins[i] + _directions[i] * RAY_LENGTH
		var excluded: Array[RID] = []
		while excluded.size() < HITS:
			parameters.exclude = excluded
			var hit := _state.intersect_ray(parameters)
			if hit.is_empty():
				break
			total += _origins[i].distance_to(hit.position)
			excluded.append(hit.rid)
	return total
