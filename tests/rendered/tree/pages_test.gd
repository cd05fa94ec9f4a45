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


func test_digging_opens_a_path_on_the_carve_page() -> void:
	var page := _open("carve")
	await frames(2)
	check(page.is_goal_reached and page.path[-1] == page.goal)
	var picture := await capture(_viewport)
	keep_picture(picture, "carve")
	check(_count_pixels(picture, func(color): return color.r > 0.9 and color.b < 0.1) > 100, "the path is drawn")

	push_click(_viewport, page.to_global(Vector2(20, 240)), MOUSE_BUTTON_RIGHT)
	await frames(2)
	check(not page.is_goal_reached, "the new goal is buried")
	for y in range(30, 245, 6):
		push_click(_viewport, page.to_global(Vector2(20, y)), MOUSE_BUTTON_LEFT)
	await frames(2)
	check(page.is_goal_reached)
	check(Array(page.path).all(func(point): return point.x < 70), "the path takes the new shaft")

	var afresh := QuadTree.new()
	afresh.root = QuadTreeQuadrant.new()
	afresh.root.center = page.tree.root.center
	afresh.root.span = page.tree.root.span
	afresh.maximum_depth = page.tree.maximum_depth
	afresh.split_on_detail(page.get("_ground"), page.AREA, 0.5)
	check(page.tree.gen_lines() == afresh.gen_lines(), "merging keeps the tree as small as a new one")


func test_the_octree_page() -> void:
	var page := _open("octree")
	var motion := InputEventMouseMotion.new()
	motion.position = Vector2(600, 400)
	_viewport.push_input(motion)
	check(page.picked != null and page.picked.is_leaf())
	var picture := await capture(_viewport)
	keep_picture(picture, "octree")
	check(_count_pixels(picture, func(color): return color.b > 0.3 and color.r < 0.2) > 1000, "the lines are drawn")

	var unbalanced: int = page.tree.cell_count()
	push_key(_viewport, KEY_SPACE)
	check(page.tree.cell_count() > unbalanced)
	push_key(_viewport, KEY_DOWN)
	check_equal(page.tree.find_depth(), 4)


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
