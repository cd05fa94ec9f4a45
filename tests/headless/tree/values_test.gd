extends TestCase

const Custom := preload("custom.gd")
const Space := preload("space.gd")


func test_fills_agree_with_the_centres_of_the_finest_cells() -> void:
	for space in Space.both():
		var tree = space.new_tree(8.0, 4)
		var box = space.box(space.vector(-6.2, -3, -7), space.vector(9, 7.7, 9))
		tree.fill_box(box, 65535)
		tree.fill_ball(space.all(1.2), 4.0, 2)
		var centers = space.full_tree(8.0, 4).leaf_centers()
		var expected := func(at): return 2 if at.distance_to(space.all(1.2)) <= 4.0 else 65535 * int(box.has_point(at))
		check_equal(tree.values_at(centers), Array(centers).map(expected))
		check_equal([tree.value_at(space.all(1)), tree.value_at(space.all(9))], [2, -1])
		check_equal(tree.values_at(space.packed([space.all(9)])), [-1])
		check_equal(tree.leaf_values(), tree.layout_leaves().map(tree.get_cell_value))
		tree.fill_ball(space.all(0), INF, 3)
		check_equal([tree.cell_count(), tree.get_cell_value(tree.root)], [1, 3])


func test_polygons_and_images() -> void:
	var star := PackedVector2Array(range(5).map(func(tip): return Vector2.from_angle(0.1 + tip * 0.4 * TAU) * 15.0))
	var tree: QuadTree = Space.new(2).new_tree(16.0, 5)
	tree.fill_polygon(star, 1)
	var centers: PackedVector2Array = Space.new(2).full_tree(16.0, 5).leaf_centers()
	check_equal(
		tree.values_at(centers), Array(centers).map(func(at): return int(Geometry2D.is_point_in_polygon(at, star)))
	)

	var area := Rect2(-16, -16, 32, 32)
	var image := tree.to_image(area, Vector2i(32, 32), [Color(1, 0, 0, 0.49), Color(0, 1, 0, 0.51)])
	for format in [Image.FORMAT_RGBA8, Image.FORMAT_RGBAH]:
		image.convert(format)
		var copy: QuadTree = Space.new(2).new_tree(16.0, 5)
		copy.fill_from_image(image, area, 1)
		check_equal(copy.to_bytes(), tree.to_bytes())


func test_a_picture_is_clear_outside_the_root_and_past_the_palette() -> void:
	var tree: QuadTree = Space.new(2).new_tree(2.0, 2)
	tree.fill_box(Rect2(0, -2, 1, 4), 1)
	tree.fill_box(Rect2(1, -2, 1, 4), 2)
	var image := tree.to_image(Rect2(-3, 0, 5, 1), Vector2i(5, 1), [Color.RED, Color.BLUE])
	var clear := Color(0, 0, 0, 0)
	check_equal(range(5).map(func(x): return image.get_pixel(x, 0)), [clear, Color.RED, Color.RED, Color.BLUE, clear])


func test_children_inherit_and_a_merge_keeps_what_covered_most() -> void:
	for space in Space.both():
		var tree = space.new_tree(8.0, 3)
		tree.set_cell_value(tree.root, 5)
		tree.split_cell(tree.root)
		check(Array(tree.leaf_values()).all(func(value): return value == 5))
		tree.fill_box(space.box(space.all(-8), space.vector(10, 16, 16)), 9)
		check_equal(tree.get_cell_value(tree.root), 9)
		tree.merge_cell(tree.root)
		check_equal(tree.leaf_values(), [9])
		var paint := func(cell):
			tree.set_cell_value(cell, tree.cell_depth(cell))
			return true
		tree.split_on_cell(paint)
		check_equal(tree.value_at(space.all(1)), 2, "a condition may set values")


func test_values_make_no_cell_objects() -> void:
	for space in Space.both():
		var tree = space.new_tree(64.0, 5)
		var before := Performance.get_monitor(Performance.OBJECT_COUNT)
		tree.fill_ball(space.all(0), 30.0, 1)
		check(tree.raycast(space.all(-60), space.all(1)) and tree.find_path(space.all(-60), space.all(60), 1.0))
		check(tree.leaf_values() and tree.to_bytes())
		check_equal(Performance.get_monitor(Performance.OBJECT_COUNT), before)


func test_a_fill_frees_plain_cells_and_spares_those_with_a_script() -> void:
	var tree: QuadTree = Space.new(2).full_tree(64.0, 2)
	var plain := tree.leaf_that_contains_point(Vector2(60, 60))
	var scripted := tree.leaf_that_contains_point(Vector2(-60, -60))
	scripted.set_script(Custom.Plot)
	tree.fill_box(tree.cell_box(tree.root), 1)
	check_equal([plain.is_root(), scripted.is_root(), tree.cell_count()], [true, false, 9])
	check_equal(tree.leaf_values(), [1, 1, 1, 1, 1, 1, 1])


func test_a_fill_makes_custom_cells() -> void:
	for space in Space.both():
		var tree = space.new_tree(64.0, 3, Custom.Plot.new() if space.axes == 2 else Custom.Room.new())
		var plain = space.new_tree(64.0, 3)
		for each in [tree, plain]:
			each.set_cell_value(each.root, 4)
			each.fill_ball(space.all(5), 30.0, 1)
		check_equal(tree.to_bytes(), plain.to_bytes())
		check(Space.cells_under(tree.root).all(func(cell): return cell.generation == tree.cell_depth(cell)))
		tree.fill_ball(space.all(5), 30.0, 4)
		check_equal([tree.cell_count(), tree.value_at(space.all(5))], [plain.cell_count(), 4])


func test_a_prototype_that_meddles_with_a_fill() -> void:
	var tree: QuadTree = Space.new(2).new_tree(64.0, 4, Custom.Puppet.new())
	var meddle := func():
		expect_error("in the middle of a split or merge")
		tree.fill_ball(Vector2.ZERO, 1.0, 2)
		tree.root.center = Vector2(2e8, 0)
	tree.root.make = meddle
	tree.fill_ball(Vector2.ZERO, 30.0, 1)
	tree.root.make = Callable()
	check(tree.find_depth() < 4, "cells that far out are too small for floats")


func test_a_fill_past_maximum_cells_changes_nothing() -> void:
	for space in Space.both():
		var tree = space.new_tree(64.0, 30)
		tree.maximum_cells = 5000
		expect_error("fill_ball: the border needs more cells than maximum_cells, which is 5000")
		tree.fill_ball(space.all(0), 30.0, 1)
		check_equal(tree.leaf_values(), [0])


func test_rays_agree_with_a_loop_over_the_cells() -> void:
	for space in Space.both():
		var random := Space.seeded(3)
		var tree = space.new_tree(64.0, 5)
		for value in range(1, 9):
			tree.fill_ball(space.random_point(random), 22.0, value)
		var hits := 0
		for _ray in 100:
			var origin = space.random_point(random) + space.all(0.37)
			var direction = space.vector(random.randfn(), random.randfn(), random.randfn())
			var solids = tree.cells_that_intersect_ray(origin, direction).filter(tree.get_cell_value)
			var hit = tree.raycast(origin, direction)
			check_equal(hit.id if hit else 0, tree.get_cell_value(solids[0]) if solids else 0)
			if hit and hit.distance > 0.0:
				hits += 1
				check_near(hit.position, origin + direction.normalized() * hit.distance, 1e-3)
				check(tree.value_at(hit.position + hit.normal * 0.01) <= 0)
				check_equal(tree.raycast(origin, direction, hit.distance * 0.99), null)
				check_equal(tree.raycast(hit.position, hit.normal, 1.0), null, "a bounce is free")
		check(hits > 10)


func test_a_path_goes_round_a_wall_until_it_is_dug_through() -> void:
	for space in Space.both():
		var tree = space.new_tree(32.0, 6)
		var from = space.vector(-20, -20)
		var to = space.vector(20, -20)
		check_equal(tree.find_path(from, to), [from, to])
		tree.fill_box(space.box(space.vector(-2, -32, -32), space.vector(4, 52, 64)), 1)
		check_near(_length(tree.find_path(from, to)), 2.0 * Vector2(18, 40).length() + 4.0, 0.9)
		check(tree.find_path(from, to, 11.5).size() > 2)
		check_equal(tree.find_path(from, to, 12.5), [])
		check_equal(tree.find_path(from, space.all(0)) + tree.find_path(from, space.all(33)), [])
		tree.fill_ball(space.vector(0, -20), 14.0, 0)
		check_equal(tree.find_path(from, to, 12.5), [from, to])


func test_bad_arguments() -> void:
	for space in Space.both():
		var tree = space.new_tree(8.0, 3)
		var good = space.all(1)
		var bad = space.vector(0, NAN)
		var cases := [
			["fill_ball", [bad, 1.0, 1], "center is"],
			["fill_ball", [good, -1.0, 1], "radius is"],
			["fill_ball", [good, 1.0, 65536], "value is 65536; it must be from 0 to 65535"],
			["fill_box", [space.box(bad, good), 1], "bounds is"],
			["fill_box", [space.box(good, good), -1], "value is -1"],
			["value_at", [bad], "point is"],
			["values_at", [space.packed([good, bad])], "points[1] is"],
			["get_cell_value", [space.new_cell()], "cell (center"],
			["set_cell_value", [null, 1], "cell is null"],
			["set_cell_value", [tree.root, 1 << 40], "value is"],
			["raycast", [bad, good], "origin is"],
			["raycast", [good, space.all(0)], "direction is"],
			["raycast", [good, good, NAN], "max_distance is"],
			["find_path", [bad, good], "from is"],
			["find_path", [good, bad], "to is"],
			["find_path", [good, good, -1.0], "radius is"],
			["gen_outline" if space.axes == 2 else "gen_faces", [space.box(good, bad)], "bounds is"],
		]
		if space.axes == 2:
			cases += [
				["fill_polygon", [space.packed([good, good]), 1], "points has 2 points"],
				["fill_polygon", [space.packed([good, good, bad]), 1], "points[2] is"],
				["fill_from_image", [null, Rect2(0, 0, 1, 1), 1], "image is null"],
				["to_image", [Rect2(), Vector2i.ONE, PackedColorArray()], "area is"],
				["to_image", [Rect2(0, 0, 1, 1), Vector2i(1, 16385), PackedColorArray()], "size is"],
				["to_image", [Rect2(0, 0, 1, 1), Vector2i(0, 1), PackedColorArray()], "size is"],
			]
		for case in cases:
			expect_error("%s.%s: %s" % [space.tree_name, case[0], case[2]])
			var result = tree.callv(case[0], case[1])
			check(result == -1 if result is int else not result, case[0])
		check_equal(tree.leaf_values(), [0])


func _length(path: Variant) -> float:
	return range(1, path.size()).reduce(func(sum, end): return sum + path[end - 1].distance_to(path[end]), 0.0)
