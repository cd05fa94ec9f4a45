extends Benchmark
# timeout: 600
## QuadTree against a plain typed GDScript quadtree. Each split includes freeing the tree.

const SPAN := 512.0
const DEPTH := 8
const AREA := Rect2(-SPAN, -SPAN, 2 * SPAN, 2 * SPAN)
const TARGET := Color.ORANGE_RED
const ROUNDS := 7


class PlainCell:
	var center: Vector2
	var span: float
	var children: Array[PlainCell]

	func _init(middle: Vector2, half_side: float) -> void:
		center = middle
		span = half_side

	func split_on_condition(condition: Callable, levels: int) -> void:
		if levels > 0 and condition.call():
			_split()
			for child in children:
				child.split_on_condition(condition, levels - 1)

	func split_on_cell(condition: Callable, levels: int) -> void:
		if levels > 0 and condition.call(self):
			_split()
			for child in children:
				child.split_on_cell(condition, levels - 1)

	func add_lines(lines: PackedVector2Array) -> void:
		var low := center - Vector2(span, span)
		var high := center + Vector2(span, span)
		var north_west := Vector2(low.x, high.y)
		var south_east := Vector2(high.x, low.y)
		lines.append(low)
		lines.append(north_west)
		lines.append(north_west)
		lines.append(high)
		lines.append(high)
		lines.append(south_east)
		lines.append(south_east)
		lines.append(low)
		for child in children:
			child.add_lines(lines)

	func gen_lines() -> PackedVector2Array:
		var lines := PackedVector2Array()
		add_lines(lines)
		return lines

	func _split() -> void:
		var half := span / 2.0
		children = [
			PlainCell.new(center + Vector2(-half, -half), half),
			PlainCell.new(center + Vector2(-half, half), half),
			PlainCell.new(center + Vector2(half, -half), half),
			PlainCell.new(center + Vector2(half, half), half),
		]


## First, while the allocator has no freed memory to hide the growth in.
func bench_memory() -> void:
	if is_nan(resident_bytes()):
		return
	var before := resident_bytes()
	var trees := range(10).map(func(_index): return _split_on_condition(DEPTH))
	var unseen := resident_bytes()
	check_equal(trees[0].layout_leaves().size(), 65_536)
	report_limit("Memory, a cell that no script has seen", (unseen - before) / (10 * 87_381.0), "bytes", 16)
	report_limit("Memory, a cell that a script has seen", (resident_bytes() - unseen) / 65_536.0, "bytes")


func bench_full_depth_8() -> void:
	_compare_splits(DEPTH, "", [40, 5, 15])


## The next size of full tree that is ten times as large or more.
func bench_sixteen_times_the_size() -> void:
	_compare_splits(DEPTH + 2, ", 16 times the size", [0, 0, 0])


func bench_split_on_color() -> void:
	for kind in ["a ring", "specks", "all of the colour"]:
		_compare_on_color(kind, 1024, DEPTH, 100)
	_compare_on_color("a ring", 4096, DEPTH + 2, 0)


func bench_reading_a_cell() -> void:
	const READS := 200_000
	var ours := QuadTreeQuadrant.new()
	var plain := PlainCell.new(Vector2.ZERO, 1.0)
	var read_span := func():
		var last := 0.0
		for _read in READS:
			last = ours.span
		return last
	var read_center := func():
		var last := Vector2.ONE
		for _read in READS:
			last = ours.center
		return last
	var read_plain := func():
		var last := 0.0
		for _read in READS:
			last = plain.span
		return last
	var call_method := func():
		for _read in READS:
			ours.is_root()
	check_equal([read_center.call(), read_span.call()], [plain.center, read_plain.call()])
	report_limit("Reading span", best_usec(read_span) / READS, "µs")
	report_limit("Reading center", best_usec(read_center) / READS, "µs")
	report_limit("Reading a script variable, for scale", best_usec(read_plain) / READS, "µs")
	report_limit("is_root(), through gdext's cell, for scale", best_usec(call_method) / READS, "µs")


func _compare_splits(depth: int, note: String, targets: Array) -> void:
	var rounds := ROUNDS if depth == DEPTH else 2
	var plain_on_condition := func() -> PlainCell:
		var root := PlainCell.new(Vector2.ZERO, SPAN)
		root.split_on_condition(func() -> bool: return true, depth)
		return root
	var plain_on_cell := func() -> PlainCell:
		var root := PlainCell.new(Vector2.ZERO, SPAN)
		root.split_on_cell(func(cell: PlainCell) -> bool: return cell.span > 0.0, depth)
		return root
	var on_cell := _split_on_cell.bind(func(cell: QuadTreeQuadrant) -> bool: return cell.span > 0.0, depth)
	_race("split_on_condition" + note, _split_on_condition.bind(depth), plain_on_condition, rounds, targets[0])
	_race("split_on_cell, reading span" + note, on_cell, plain_on_cell, rounds, targets[1])

	var ours := _split_on_condition(depth)
	var plain: PlainCell = plain_on_condition.call()
	_race("gen_lines" + note, ours.gen_lines, plain.gen_lines, rounds, targets[2])
	check(ours.gen_lines() == plain.gen_lines() and on_cell.call().gen_lines() == ours.gen_lines())


func _compare_on_color(kind: String, side: int, depth: int, target: float) -> void:
	var image := _picture(kind, side)
	var natively := func() -> QuadTree:
		var tree := _new_tree(depth)
		tree.split_on_color(image, AREA, TARGET)
		return tree
	var by_callable := _split_on_cell.bind(_has_color.bind(image), depth)
	_race("split_on_color, %d², %s" % [side, kind], natively, by_callable, 5 if depth == DEPTH else 1, target)
	check(natively.call().gen_lines() == by_callable.call().gen_lines())


## Takes turns, so that both see the same machine, and reports each one's best.
func _race(job: String, ours: Callable, rival: Callable, rounds: int, target: float) -> void:
	var best := Vector2.INF
	for _round in rounds:
		best = best.min(Vector2(best_usec(_and_free.bind(ours), 1), best_usec(_and_free.bind(rival), 1)))
	report(job, best.x / 1000.0, best.y / 1000.0, "ms", target)


func _and_free(job: Callable) -> void:
	job.call()


func _has_color(cell: QuadTreeQuadrant, image: Image) -> bool:
	var pixels_a_unit := image.get_width() / AREA.size.x
	var side := int(2.0 * cell.span * pixels_a_unit)
	var corner := Vector2i((cell.center - Vector2.ONE * cell.span - AREA.position) * pixels_a_unit)
	for y in range(corner.y, corner.y + side):
		for x in range(corner.x, corner.x + side):
			var color := image.get_pixel(x, y)
			if absf(color.r - TARGET.r) + absf(color.g - TARGET.g) + absf(color.b - TARGET.b) <= 0.2:
				return true
	return false


func _picture(kind: String, side: int) -> Image:
	var image := Image.create(side, side, false, Image.FORMAT_RGBA8)
	image.fill(TARGET if kind == "all of the colour" else Color.SLATE_GRAY)
	var random := RandomNumberGenerator.new()
	random.seed = 1
	for mark in 1000:
		if kind == "a ring":
			var corner := (Vector2.ONE * 0.48 + Vector2.from_angle(TAU * mark / 1000) * 0.35) * side
			image.fill_rect(Rect2i(corner, Vector2.ONE * side * 0.04), TARGET)
		else:
			image.set_pixel(random.randi() % side, random.randi() % side, TARGET)
	return image


func _new_tree(depth: int) -> QuadTree:
	var tree := QuadTree.new()
	tree.root = QuadTreeQuadrant.new()
	tree.root.span = SPAN
	tree.maximum_depth = depth
	return tree


func _split_on_condition(depth: int) -> QuadTree:
	var tree := _new_tree(depth)
	tree.split_on_condition(func() -> bool: return true)
	return tree


func _split_on_cell(condition: Callable, depth: int) -> QuadTree:
	var tree := _new_tree(depth)
	tree.split_on_cell(condition)
	return tree
