extends TestCase
## Plays the demo's tree pages with injected input, and looks at what they draw.

var _viewport := SubViewport.new()


func _ready() -> void:
	_viewport.size = Vector2i(1280, 720)
	_viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	add_child(_viewport)


func test_the_quadtree_page() -> void:
	var page := _open("quadtree")
	var by_callable: PackedVector2Array = page.tree.gen_lines()
	var picture := await capture(_viewport)
	keep_picture(picture, "quadtree")
	check(_count_pixels(picture, func(color): return color.b > 0.9 and color.r < 0.1) > 1000, "the lines are drawn")
	check_equal(page.tree.cell_depth(page.tree.leaf_that_contains_point(page.AREA.get_center())), 4)

	push_key(_viewport, KEY_SPACE)
	check(page.get_statistics().begins_with("split_on_color") and page.tree.gen_lines() == by_callable)
	push_click(_viewport, page.AREA.get_center(), MOUSE_BUTTON_LEFT)
	push_key(_viewport, KEY_UP)
	check_equal(page.tree.cell_depth(page.tree.leaf_that_contains_point(page.AREA.get_center())), 7)
	push_key(_viewport, KEY_SPACE)
	push_key(_viewport, KEY_SPACE)
	check_equal(page.tree.cell_count(), 21_845)


func test_the_walker_takes_the_shaft_that_you_dig_on_the_carve_page() -> void:
	var page := _open("carve")
	await physics_frames(3)
	check(page.path.size() > 2 and page.path[-1] == page.goal)
	var picture := await capture(_viewport)
	keep_picture(picture, "carve")
	check(_count_pixels(picture, func(color): return color.r > 0.9 and color.b < 0.1) > 100, "the path is drawn")

	push_click(_viewport, Vector2(150, 500), MOUSE_BUTTON_RIGHT)
	await physics_frames(2)
	check(page.path.is_empty(), "the new goal is in a closed cave")
	for y in range(150, 500, 12):
		push_click(_viewport, Vector2(140, y), MOUSE_BUTTON_LEFT)
	var ball: RigidBody2D = page.balls[0]
	_viewport.render_target_update_mode = SubViewport.UPDATE_DISABLED
	await physics_frames(240)
	check_equal(page.walker, page.goal)
	check(ball.position.y > 500, "the ball above the shaft has fallen into the cave")
	for each in page.balls:
		check_equal(page.ground.tree.value_at(each.position), 0, "no ball is in the ground")
	push_key(_viewport, KEY_SPACE)
	_viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	await physics_frames(2)
	keep_picture(await capture(_viewport), "carve_dug")


func test_the_drone_flies_between_buildings_on_the_octree_page() -> void:
	var page := _open("octree")
	var start: Vector3 = page.drone.position
	check(page.path.size() > 2 and page.tree.raycast(start, page.goal - start) != null)
	for turn in range(1, page.path.size()):
		var leg: Vector3 = page.path[turn] - page.path[turn - 1]
		check_equal(page.tree.raycast(page.path[turn - 1], leg, leg.length()), null)
	await frames(2)
	var picture := await capture(_viewport)
	keep_picture(picture, "octree")
	check(_count_pixels(picture, func(color): return color.r > 0.9 and color.b < 0.1) > 50, "the path is drawn")
	check(page.drone.position != start)

	var before := [page.tree.to_bytes(), page.goal]
	push_click(_viewport, Vector2(640, 360), MOUSE_BUTTON_LEFT)
	push_click(_viewport, Vector2(500, 300), MOUSE_BUTTON_RIGHT)
	check(page.tree.to_bytes() != before[0] and page.goal != before[1] and page.path[-1] == page.goal)
	push_key(_viewport, KEY_SPACE)
	keep_picture(await capture(_viewport), "octree_blasted")


func _open(page_name: String) -> Node:
	var page: Node = load("res://pages/%s/%s.tscn" % [page_name, page_name]).instantiate()
	_viewport.add_child(page)
	check(not page.get_statistics().is_empty())
	return page


## Looks at one pixel in nine.
func _count_pixels(picture: Image, matches: Callable) -> int:
	var count := 0
	for y in range(0, picture.get_height(), 3):
		for x in range(0, picture.get_width(), 3):
			count += int(matches.call(picture.get_pixel(x, y)))
	return count
