extends TestCase
## Plays the demo's collision pages with injected input, and looks at what they draw.

var viewport := SubViewport.new()


func open(page_name: String) -> Node:
	seed(1)
	viewport.size = Vector2i(1280, 720)
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	add_child(viewport)
	var page: Node = load("res://pages/%s/%s.tscn" % [page_name, page_name]).instantiate()
	viewport.add_child(page)
	return page


func green_pixels(picture: Image, middle: Vector2i) -> int:
	var count := 0
	for y in range(-20, 20):
		for x in range(-20, 20):
			var color := picture.get_pixelv(middle + Vector2i(x, y))
			count += int(color.g > color.b + 0.2 and color.g > color.r + 0.2)
	return count


func test_the_balls_move_and_are_probed_and_pierced() -> void:
	var page := open("balls")
	var before: Vector2 = page.index.get_center(0)
	push_click(viewport, Vector2(300, 200))
	var crossed: Array = page.pierced.map(func(hit): return hit.exit_distance - hit.distance)
	var total: float = crossed.reduce(func(sum, length): return sum + length)
	check(total >= page.SHOT_ENERGY and total - crossed[-1] < page.SHOT_ENERGY, "it stops in the ball that spends it")
	check_near(page.MUZZLE.direction_to(page.pierced[-1].position), page.MUZZLE.direction_to(Vector2(300, 200)), 1e-3)

	await frames(2)
	var picture := await capture(viewport)
	keep_picture(picture, "balls")
	check(page.index.size() == 20_000 and page.index.get_center(0) != before)
	check(green_pixels(picture, Vector2i(300, 200)) > 100 and green_pixels(picture, Vector2i(900, 500)) == 0)
	push_key(viewport, KEY_C)
	await frames(1)
	keep_picture(await capture(viewport), "balls_cells")
	check(page.shows_cells and "20000 balls" in page.get_statistics())


func test_a_shot_on_the_range_loses_energy_in_each_ball() -> void:
	var page := open("shooting_range")
	check(page.energies.size() >= 3, "the opening shot runs down a lane")
	for i in range(1, page.energies.size()):
		check(page.energies[i] < page.energies[i - 1] and page.energies[i] > 0.0)

	var target: MeshInstance3D = page.get_node("Targets").get_child(0).get_child(13)
	var pixel := viewport.get_camera_3d().unproject_position(target.global_position)
	push_click(viewport, pixel)
	await frames(1)
	var picture := await capture(viewport)
	keep_picture(picture, "shooting_range")
	var color := picture.get_pixelv(Vector2i(pixel) + Vector2i(0, -6))
	check(color.r > color.b + 0.4, "the first ball turns red")

	var count: int = page.index.size()
	push_key(viewport, KEY_R)
	check(page.index.size() == count and not is_instance_valid(target))


func test_the_horde_chases_is_shot_and_goes_back_in_time() -> void:
	var page := open("horde")
	page.set_process(false)
	var start: PackedByteArray = page.index.snapshot()
	var near: int = page.index.query_ball(page.ARENA.get_center(), 150.0, page.ENEMIES).size()
	push_key(viewport, KEY_D)
	push_click(viewport, Vector2(640, 0))
	for _frame in 8:
		page._process(1.0)
	var picture := await capture(viewport)
	keep_picture(picture, "horde")
	check(page.kills > 10 and page.enemies.size() == 10_000 and page.index.get_center(page.player).x > 660.0)
	check(page.index.query_ball(page.ARENA.get_center(), 150.0, page.ENEMIES).size() > near * 1.2)
	var color := picture.get_pixelv(page.index.get_center(page.index.query_nearest(Vector2(300, 300), 1, INF, 1)[0]))
	check(color.r > color.b + 0.3, "an enemy is drawn where the index has it")

	push_key(viewport, KEY_R)
	for _frame in 9:
		page._process(1.0)
	check(page.index.snapshot() == start and page.kills == 0)
