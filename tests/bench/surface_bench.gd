# timeout: 600
extends Benchmark
## Heights, rays, memory and collision on 4,096² samples of 1 m with 400 m of relief, and on ten times as many.

const SIDE := 4096
const TEN_TIMES_SIDE := 12953
const RELIEF := 400.0
const COUNT := 100_000
const SMALL_BATCH := 500

var random := RandomNumberGenerator.new()


func bench_heights() -> void:
	for side: int in [SIDE, TEN_TIMES_SIDE]:
		var terrain := add_terrain(side)
		var points := scatter(terrain, 0.0)
		var samples := terrain.heightmap.get_region(Rect2i(0, 0, side, side))
		var ask_script := func() -> void:
			for point: Vector3 in points:
				height_by_script(samples, side, point)
		var ask_each := func() -> void:
			for point: Vector3 in points:
				terrain.get_height(point)
		var rival := best_usec(ask_script, 9) / COUNT
		var batch := best_usec(terrain.get_heights.bind(points), 9) / COUNT
		check_equal(terrain.get_heights(points), Array(points).map(terrain.get_height))
		check_near(height_by_script(samples, side, points[0]) * terrain.height_scale, points[0].y, 0.01)
		report("%d²: get_height; a script over an array" % side, best_usec(ask_each, 9) / COUNT, rival, "µs")
		report("%d²: get_heights, a point" % side, batch, rival, "µs")
		terrain.free()


func bench_rays() -> void:
	var terrain := add_terrain(SIDE)
	var shape := CollisionShape3D.new()
	shape.shape = HeightMapShape3D.new()
	shape.shape.map_width = SIDE
	shape.shape.map_depth = SIDE
	shape.shape.map_data = terrain.heightmap.get_region(Rect2i(0, 0, SIDE, SIDE))
	add_child(StaticBody3D.new())
	get_child(-1).add_child(shape)
	await physics_frames(2)

	var from := scatter(terrain, 2.0)
	compare_rays("straight down", terrain, moved(from, 0.0, 500.0), moved(from, 0.0, -500.0))
	compare_rays("a frame of a bullet, 15 m", terrain, from, moved(from, 15.0, -1.0))
	compare_rays("picking, 500 m from 100 m up", terrain, moved(from, 0.0, 100.0), moved(from, 400.0, -200.0))
	compare_rays("level sight, 1,000 m", terrain, from, moved(from, 1000.0, 0.0))
	compare_rays("across the map, from above", terrain, moved(from, 0.0, 450.0), scatter(terrain, -20.0))


func bench_memory() -> void:
	if is_nan(resident_bytes()):
		return
	for side: int in [SIDE, TEN_TIMES_SIDE]:
		var heights := PackedFloat32Array()
		heights.resize(side * side)
		heights.fill(1.0)
		var before := resident_bytes()
		var terrain := CdlodTerrain.new()
		terrain.collision_enabled = false
		terrain.heightmap = CdlodHeightmap.from_heights(Vector2i(side, side), heights)
		add_child(terrain)
		await frames(2)
		check_equal(terrain.get_height(Vector3.ZERO), 1.0)
		report_limit("%d²: memory, a sample" % side, (resident_bytes() - before) / heights.size(), "bytes", 5.0)
		if side == SIDE:
			before = resident_bytes()
			terrain.collision_enabled = true
			terrain.update_collision()
			report_limit("  and for its collision", (resident_bytes() - before) / heights.size(), "bytes")
		terrain.free()


func bench_collision() -> void:
	for side: int in [1024, SIDE]:
		var terrain := add_terrain(side)
		terrain.collision_enabled = true
		report_limit("%d²: collision for the whole map" % side, best_usec(terrain.update_collision, 1) / 1000.0, "ms")
		await physics_frames(2)
		var dig := func() -> void:
			terrain.sculpt(Vector3(7, 0, 7), 15.0, -0.1)
			terrain.update_collision()
		report_limit("%d²: a 32 x 32 edit and its collision" % side, best_usec(dig, 20), "µs")
		var query := PhysicsRayQueryParameters3D.create(Vector3(7.2, 900, 7.3), Vector3(7.2, -900, 7.3))
		var hit := terrain.get_world_3d().direct_space_state.intersect_ray(query)
		check_near(hit.position.y, terrain.get_height(hit.position), 0.05)
		terrain.free()


func compare_rays(job: String, terrain: CdlodTerrain, from: PackedVector3Array, to: PackedVector3Array) -> void:
	var space := terrain.get_world_3d().direct_space_state
	var query := PhysicsRayQueryParameters3D.new()
	var cast_in_engine := func() -> void:
		for ray: int in COUNT:
			query.from = from[ray]
			query.to = to[ray]
			space.intersect_ray(query)
	var cast_on_one_thread := func() -> void:
		for first: int in range(0, COUNT, SMALL_BATCH):
			terrain.raycast_many(from.slice(first, first + SMALL_BATCH), to.slice(first, first + SMALL_BATCH))
	var ours := INF
	var one_thread := INF
	var rival := INF
	for _round: int in 3:
		ours = minf(ours, best_usec(terrain.raycast_many.bind(from, to), 1))
		one_thread = minf(one_thread, best_usec(cast_on_one_thread, 1))
		rival = minf(rival, best_usec(cast_in_engine, 1))
	report("raycast_many, " + job, ours / COUNT, rival / COUNT, "µs", 3.0)
	report("  in batches of %d, which use one thread" % SMALL_BATCH, one_thread / COUNT, rival / COUNT, "µs")

	# The engine's f32 walk loses the odd ray along an edge.
	var batch := terrain.raycast_many(from.slice(0, 5000), to.slice(0, 5000))
	var agreed := 0
	for ray: int in 5000:
		var hit := space.intersect_ray(PhysicsRayQueryParameters3D.create(from[ray], to[ray]))
		var entry := batch.rays.find(ray)
		agreed += int(
			entry < 0 if hit.is_empty() else entry >= 0 and batch.positions[entry].distance_to(hit.position) < 0.1
		)
	check(agreed >= 4950, "%s: %d of 5000 agree" % [job, agreed])


## What a game would write for itself: the height on the same triangles, for a map that is not moved or scaled.
func height_by_script(samples: PackedFloat32Array, side: int, point: Vector3) -> float:
	var place := Vector2(point.x, point.z) + Vector2.ONE * ((side - 1) * 0.5)
	var cell := Vector2i(place).clampi(0, side - 2)
	var within := place - Vector2(cell)
	var first := cell.y * side + cell.x
	var east := samples[first + 1]
	var south := samples[first + side]
	if within.x + within.y <= 1.0:
		return samples[first] + (east - samples[first]) * within.x + (south - samples[first]) * within.y
	var far := samples[first + side + 1]
	return far + (south - far) * (1.0 - within.x) + (east - far) * (1.0 - within.y)


func add_terrain(side: int) -> CdlodTerrain:
	var map := CdlodHeightmap.from_noise(Vector2i(side, side))
	var terrain := CdlodTerrain.new()
	terrain.collision_enabled = false
	terrain.heightmap = map
	terrain.height_scale = RELIEF / map.get_height_range().y
	if side == SIDE:
		# The rival's shape takes the same numbers, unscaled.
		var heights := map.get_region(Rect2i(0, 0, side, side))
		var factor := terrain.height_scale
		for index: int in heights.size():
			heights[index] *= factor
		map.set_region(Rect2i(0, 0, side, side), heights)
		terrain.height_scale = 1.0
	add_child(terrain)
	return terrain


## Points all over the map, `clearance` above the ground.
func scatter(terrain: CdlodTerrain, clearance: float) -> PackedVector3Array:
	random.seed = int(clearance)
	var half := (terrain.heightmap.get_size().x - 1) / 2.0
	var points := PackedVector3Array()
	for _point: int in COUNT:
		var point := Vector3(random.randf_range(-half, half), 0, random.randf_range(-half, half))
		points.append(point + Vector3.UP * (terrain.get_height(point) + clearance))
	return points


## Each point, `distance` away in a random level direction and `rise` higher.
func moved(points: PackedVector3Array, distance: float, rise: float) -> PackedVector3Array:
	var ends := PackedVector3Array()
	for point: Vector3 in points:
		ends.append(
			(
				point + Vector3(distance, rise, 0).rotated(Vector3.UP, random.randf() * TAU)
				if distance
				else point + Vector3.UP * rise
			)
		)
	return ends
