# physics: GodotPhysics3D, Jolt Physics
extends TestCase
## The demo's pages of refined and of endless ground, played with injected keys.

const Traveller := preload("res://common/traveller.gd")

var world


func test_land_on_refined_ground_walk_and_take_off():
	var page = _open("landing")
	check(page.get_statistics().begins_with("refined 32 times"))
	await _land_and_walk()
	push_key(get_viewport(), KEY_L)
	await frames(60)
	check(world.traveller.get_clearance() > 10.0)


func test_walk_across_a_change_of_origin_a_million_cells_out():
	_open("endless")
	push_key(get_viewport(), KEY_J)
	check_equal(world.terrain.origin_cell, Vector2i(1000000, 0))
	world.traveller.arrive(Vector3(0, 0, 2.0 - world.MOST_DRIFT))
	await _land_and_walk()
	check_near(world.terrain.origin_cell, Vector2i(1000000, -1000), 2.0)
	check(Vector2(world.traveller.position.x, world.traveller.position.z).length() < 20.0)


func test_no_one_lands_where_there_is_no_ground():
	_open("landing").set_heightmap(CdlodHeightmap.from_heights(Vector2i(2, 2), [NAN, NAN, NAN, NAN]))
	push_key(get_viewport(), KEY_L)
	await frames(3)
	check_equal(world.traveller.mode, Traveller.Mode.FLYING)
	check(world.traveller.position.is_finite())


func _open(page_name):
	var page = load("res://pages/%s/%s.tscn" % [page_name, page_name]).instantiate()
	add_child(page)
	world = page.world
	return page


func _land_and_walk():
	var traveller = world.traveller
	push_key(get_viewport(), KEY_L)
	while traveller.mode == Traveller.Mode.LANDING:
		await frames()
	var start = world.terrain.sample_at(traveller.position)
	_hold(KEY_W, true)
	await physics_frames(120)
	_hold(KEY_W, false)
	await physics_frames(30)
	check(traveller.mode == Traveller.Mode.WALKING and traveller.is_on_floor())
	check_near(traveller.position.y, world.terrain.get_height(traveller.position), 0.4)
	check_near(world.terrain.sample_at(traveller.position), start + Vector2i(0, -10), 5.0)


func _hold(key, is_pressed):
	var event = InputEventKey.new()
	event.physical_keycode = key
	event.pressed = is_pressed
	Input.parse_input_event(event)
	Input.flush_buffered_events()
