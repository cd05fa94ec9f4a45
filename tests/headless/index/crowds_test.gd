extends TestCase
## Crowds and slides, as scripts see them. Long runs are in the Rust tests.

const Space := preload("space.gd")

var spaces := [Space.new(false), Space.new(true)]


func test_a_crowd_moves_slides_and_parts_by_mass() -> void:
	for s in spaces:
		var index = s.new_index()
		index.add_box(s.box(-100, 6, 200, 1), 2)
		var ids: PackedInt64Array = index.add_balls([s.at(50, -1), s.at(0, -20), s.at(11, -20)], [6.0])
		index.set_mass(ids[1], 3.0)
		index.set_mass(ids[2], 1.0)
		var centers = index.move_crowd(ids, [s.at(20, 90), s.at(0, 0), s.at(0, 0)], 2, 1)
		check_near(centers, [s.at(70, 0), s.at(-0.25, -20), s.at(11.75, -20)], 1e-4)
		check_equal(index.get_centers(ids), centers)
		check_equal(index.move_crowd([], []), [])


func test_tiles_are_one_floor() -> void:
	for s in spaces:
		var index = s.new_index()
		for tile in range(-4, 4):
			index.add_box(s.box(tile * 16, 0, 16, 16), 2)
		for x in [0.0, 0.5, -3.0]:
			check_near(index.slide_many([s.at(x, -4)], [s.at(x + 30, -4)], 6.0, 2), [s.at(x + 30, -6)], 1e-4)
			check_near(index.move_crowd([index.add_ball(s.at(x, -4), 6.0)], [s.at(0, 0)], 2, 0), [s.at(x, -6)], 1e-4)


func test_crowd_axes_keep_a_crowd_level() -> void:
	var index := SpatialIndex3D.new()
	var ids := index.add_balls([Vector3(-1, 0, 0), Vector3(1, 3, 0)], [2.5])
	index.crowd_axes = Vector3(1, 0, 1)
	check_near(index.move_crowd(ids, [Vector3.ZERO, Vector3.ZERO]), [Vector3(-2, 0, 0), Vector3(2, 3, 0)], 1e-5)


func test_a_formation_is_pushed_alike_however_it_was_built() -> void:
	for s in spaces:
		var centers = s.pack(range(400).map(func(i): return s.at(i % 20 * 7.3, floorf(i / 20.0) * 7.3)))
		var built = s.new_index()
		var added = s.new_index()
		built.set_balls(centers, [6.0])
		for center in centers:
			added.add_ball(center, 6.0)
		check(built.separation(range(400)) == added.separation(range(400)))
		check(built.move_crowd(range(400), centers) == added.move_crowd(range(400), centers))
		check(built.snapshot() == added.snapshot())
