extends Benchmark
# timeout: 600
## Trees with values: a cave map of 2,048² finest cells, and a town of 256³.

const SIDE := 2048
const DIG_RADIUS := 12.0
const ROUNDS := 5
const CAVE_ENDS := [Vector2(40.5, 40.5), Vector2(2000.5, 2000.5)]
const TOWN_ENDS := [Vector3(4.5, 12.5, 4.5), Vector3(250.5, 30.5, 240.5)]

var _random := RandomNumberGenerator.new()


## First, while the allocator has no freed memory to hide the growth in.
func bench_memory() -> void:
	if is_nan(resident_bytes()):
		return
	var before := resident_bytes()
	var trees := range(20).map(func(_index): return _caves())
	var cells: int = trees[0].cell_count()
	check(cells > 60_000 and cells < 80_000)
	report_limit("Caves of %d cells: memory a cell" % cells, (resident_bytes() - before) / (20.0 * cells), "bytes", 11)


func bench_saving() -> void:
	for tree in [_caves(), _town()]:
		var kind := "%s of %d cells" % [tree.get_class(), tree.cell_count()]
		var bytes: PackedByteArray = tree.to_bytes()
		var to_json := func(): return JSON.stringify(tree.json_serialize(tree))
		var text: String = to_json.call()
		var from_json := func(): return tree.json_deserialize(JSON.parse_string(text))
		var from_bytes := func(): return tree.from_bytes(bytes)
		check(from_json.call().to_bytes() == bytes and from_bytes.call().to_bytes() == bytes)
		report_limit(kind + ": to_bytes, a cell", bytes.size() / float(tree.cell_count()), "bytes", 1)
		report(kind + ": to_bytes; JSON", best_usec(tree.to_bytes) / 1e3, best_usec(to_json, 2) / 1e3, "ms", 100)
		report(kind + ": from_bytes; JSON", best_usec(from_bytes) / 1e3, best_usec(from_json, 2) / 1e3, "ms", 100)


func bench_paths_in_caves() -> void:
	var tree := _caves()
	var ours := _race_the_graph(tree, CAVE_ENDS, 4.0, func(): return AStar2D.new())
	var grid := _to_grid(tree)
	var on_grid := func() -> PackedVector2Array:
		var center := Vector2i(_anywhere(2))
		grid.fill_solid_region(Rect2i(center, Vector2i.ZERO).grow(int(DIG_RADIUS)).intersection(grid.region), false)
		return grid.get_point_path(CAVE_ENDS[0], CAVE_ENDS[1])
	check(_length(tree.find_path(CAVE_ENDS[0], CAVE_ENDS[1])) <= 1.02 * _length(on_grid.call()))
	report("A dig and a path; AStarGrid2D with jumping", ours / 1e3, best_usec(on_grid, ROUNDS) / 1e3, "ms", 1)

	tree.fill_ball(CAVE_ENDS[1], 30.0, 1)
	tree.fill_ball(CAVE_ENDS[1], 20.0, 0)
	check(tree.find_path(CAVE_ENDS[0], CAVE_ENDS[1]).is_empty())
	report_limit("No path: the goal is shut in", best_usec(tree.find_path.bindv(CAVE_ENDS)) / 1e3, "ms")
	tree = _caves()
	tree.fill_box(Rect2(0, 1200, SIDE, 9), 1)
	check(tree.find_path(CAVE_ENDS[0], CAVE_ENDS[1]).is_empty())
	report_limit("No path: the map is cut in two", best_usec(tree.find_path.bindv(CAVE_ENDS)) / 1e3, "ms")


func bench_paths_in_a_town() -> void:
	var tree := _town()
	_race_the_graph(tree, TOWN_ENDS, 1.5, func(): return AStar3D.new())
	tree.fill_box(AABB(Vector3(126, 0, 0), Vector3(3, 256, 256)), 1)
	for radius in [0.0, 1.5]:
		var search := func(): check(tree.find_path(TOWN_ENDS[0], TOWN_ENDS[1], radius).is_empty())
		report_limit("No path: the town is cut in two; radius %s" % radius, best_usec(search, 2) / 1e3, "ms")


func bench_raycast() -> void:
	const RAYS := 500
	for tree in [_caves(), _town()]:
		var axes := 2 if tree is QuadTree else 3
		var origins := []
		while origins.size() < RAYS:
			var origin = _anywhere(axes)
			if tree.value_at(origin) == 0:
				origins.append(origin)
		var directions := origins.map(func(origin): return _anywhere(axes) - origin)
		var cast := _cast_rays.bind(tree, origins, directions)
		var loop := _loop_over_rays.bind(tree, origins, directions)
		var first_loop := best_usec(loop, 1)
		var ours := INF
		var rival := INF
		for _turn in 30:
			ours = minf(ours, best_usec(cast, 2))
			rival = minf(rival, best_usec(loop, 2))
		var job: String = tree.get_class() + ": raycast; a loop"
		report(job + ", which makes its cells", ours / RAYS, first_loop / RAYS, "µs", 30)
		report(job + ", over cells already made", ours / RAYS, rival / RAYS, "µs", 30)
		check(cast.call() == loop.call())


func bench_a_dig_and_its_outline() -> void:
	const DIGS := 400
	var times := []
	for tiles in [1, 4]:
		var saved := _caves(tiles).to_bytes()
		var best := INF
		for _round in ROUNDS:
			var tree := QuadTree.from_bytes(saved)
			_random.seed = 2
			var dig := func():
				for index in DIGS:
					var center: Vector2 = _anywhere(2) + Vector2(index % tiles, index / 4 % tiles) * SIDE
					tree.fill_ball(center, DIG_RADIUS, 0)
					tree.gen_outline(Rect2((center / 128.0).floor() * 128.0, Vector2(128, 128)))
			best = minf(best, best_usec(dig, 1) / DIGS)
			check(not tree.gen_outline(Rect2(0, 0, SIDE, SIDE)).is_empty())
		times.append(best)
	report_limit("A dig and its chunk's outline", times[0], "µs")
	report_limit("The same on 16 times the area", times[1], "µs", snappedf(2.0 * times[0], 0.1))


## The sum of the values that the rays hit.
func _cast_rays(tree: RefCounted, origins: Array, directions: Array) -> int:
	var sum := 0
	for ray in origins.size():
		var hit = tree.raycast(origins[ray], directions[ray])
		sum += hit.id if hit else 0
	return sum


func _loop_over_rays(tree: RefCounted, origins: Array, directions: Array) -> int:
	var sum := 0
	for ray in origins.size():
		for cell in tree.cells_that_intersect_ray(origins[ray], directions[ray]):
			var value: int = tree.get_cell_value(cell)
			if value != 0:
				sum += value
				break
	return sum


## Gives our time for a dig and a path with no radius.
func _race_the_graph(tree: RefCounted, ends: Array, radius: float, new_graph: Callable) -> float:
	var dig := func(): tree.fill_ball(_anywhere(2 if tree is QuadTree else 3), DIG_RADIUS, 0)
	var directly := func(clearance: float):
		dig.call()
		return tree.find_path(ends[0], ends[1], clearance)
	var by_graph := func(has_solids: bool):
		dig.call()
		return _search_leaves(tree, new_graph.call(), ends, has_solids)
	var ours := best_usec(directly.bind(0.0), ROUNDS)
	var wide := best_usec(directly.bind(radius), ROUNDS)
	var rival := best_usec(by_graph.bind(false), ROUNDS)
	var job: String = "A dig and a path; rebuilding an " + new_graph.call().get_class()
	report(job + " of all leaves", ours / 1e3, best_usec(by_graph.bind(true), ROUNDS) / 1e3, "ms", 30)
	report(job + " of empty ones", ours / 1e3, rival / 1e3, "ms", 30)
	report("The same, with a radius of %s for ours" % radius, wide / 1e3, rival / 1e3, "ms")
	check(directly.call(radius).size() > 2)
	var ratio := _length(by_graph.call(false)) / _length(tree.find_path(ends[0], ends[1]))
	check(ratio > 1.0)
	report_limit("The graph's path over ours, in length", ratio, "x")
	return ours


## With `has_solids`, the solid leaves are in the graph too, as disabled points.
func _search_leaves(tree: RefCounted, graph: RefCounted, ends: Array, has_solids: bool) -> Variant:
	var centers = tree.leaf_centers()
	var values: PackedInt32Array = tree.leaf_values()
	for leaf: int in values.size():
		if has_solids or values[leaf] == 0:
			graph.add_point(leaf, centers[leaf])
		if has_solids and values[leaf] != 0:
			graph.set_point_disabled(leaf)
	var pairs: PackedInt32Array = tree.leaf_adjacency()
	for pair: int in range(0, pairs.size(), 2):
		if has_solids or values[pairs[pair]] + values[pairs[pair + 1]] == 0:
			graph.connect_points(pairs[pair], pairs[pair + 1])
	return graph.get_point_path(tree.leaf_index_at(ends[0]), tree.leaf_index_at(ends[1]))


func _to_grid(tree: QuadTree) -> AStarGrid2D:
	var grid := AStarGrid2D.new()
	grid.region = Rect2i(0, 0, SIDE, SIDE)
	grid.diagonal_mode = AStarGrid2D.DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES
	grid.jumping_enabled = true
	grid.update()
	var centers := tree.leaf_centers()
	var spans := tree.leaf_spans()
	var values := tree.leaf_values()
	for leaf in values.size():
		grid.fill_solid_region(Rect2(centers[leaf], Vector2.ZERO).grow(spans[leaf]), values[leaf] != 0)
	return grid


## Rock with caverns and boulders, and a winding tunnel from corner to corner, repeated `tiles` times each way.
func _caves(tiles := 1) -> QuadTree:
	var tree := QuadTree.new()
	tree.root = QuadTreeQuadrant.new()
	tree.root.span = SIDE * tiles / 2.0
	tree.root.center = Vector2.ONE * tree.root.span
	tree.maximum_depth = roundi(log(SIDE * tiles) / log(2))
	tree.set_cell_value(tree.root, 1)
	for tile in tiles * tiles:
		var corner := Vector2(tile % tiles, tile / tiles) * SIDE
		_random.seed = 1
		for _cavern in 34:
			tree.fill_ball(corner + _anywhere(2), _random.randf_range(60, 200), 0)
		for boulder in 16:
			tree.fill_ball(corner + _anywhere(2), _random.randf_range(20, 60), 1 + boulder % 3)
		for step in 801:
			var sway := Vector2(150, -150) * sin(step / 800.0 * 2.0 * TAU)
			tree.fill_ball(corner + CAVE_ENDS[0].lerp(CAVE_ENDS[1], step / 800.0) + sway, 16.0, 0)
	return tree


## 36 towers on a slab.
func _town() -> OcTree:
	var tree := OcTree.new()
	tree.root = OcTreeOctant.new()
	tree.root.span = 128.0
	tree.root.center = Vector3.ONE * 128.0
	tree.fill_box(AABB(Vector3.ZERO, Vector3(256, 8, 256)), 1)
	_random.seed = 1
	for plot in 36:
		var size := Vector3(_random.randi_range(16, 30), _random.randi_range(30, 110), _random.randi_range(16, 30))
		tree.fill_box(AABB(Vector3(12 + plot % 6 * 40, 8, 12 + plot / 6 * 40), size), 2)
	return tree


func _anywhere(axes: int) -> Variant:
	if axes == 2:
		return Vector2(_random.randf(), _random.randf()) * SIDE
	return Vector3(_random.randf(), _random.randf() * 0.4, _random.randf()) * 256.0


func _length(path: Variant) -> float:
	return range(1, path.size()).reduce(func(sum, end): return sum + path[end - 1].distance_to(path[end]), 0.0)
