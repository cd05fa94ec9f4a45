extends Node2D
## Destructible ground. The picture is the truth, a QuadTree follows it where it changes, and an AStar2D finds a way
## through the empty leaves.

const TITLE: String = "Carve"
const KEYS: String = "Left mouse: dig   Right mouse: move the goal   Space: show cells"

const PIXELS := 256
## The tree is in the picture's own pixels; the node's transform puts both on the screen.
const AREA := Rect2(0, 0, PIXELS, PIXELS)
const BRUSH_RADIUS := 8.0
const START := Vector2(16, 16)

var tree := QuadTree.new()
var goal := Vector2(200, 220)
var path := PackedVector2Array()
var is_goal_reached := false
var show_cells := true

var _ground := Image.create(PIXELS, PIXELS, false, Image.FORMAT_RGBA8)
var _texture := ImageTexture.create_from_image(_ground)
var _is_stale := true


func _ready() -> void:
	_paint_ground()
	tree.root = QuadTreeQuadrant.new()
	tree.root.center = AREA.get_center()
	tree.root.span = PIXELS / 2.0
	tree.maximum_depth = 7
	for step: int in 41:
		var along := step / 40.0
		dig(Vector2(50, 40).lerp(goal, along) + Vector2(60, -25) * sin(along * TAU))


func _process(_delta: float) -> void:
	if _is_stale:
		_is_stale = false
		tree.split_on_detail(_ground, AREA, 0.5)
		_find_path()
		_texture.update(_ground)
		queue_redraw()


func _draw() -> void:
	draw_rect(AREA, Color(0.07, 0.09, 0.15))
	draw_texture(_texture, Vector2.ZERO)
	if show_cells:
		draw_multiline(tree.gen_lines(), Color(1, 1, 1, 0.12))
	if path.size() > 1:
		draw_polyline(path, Color.GOLD if is_goal_reached else Color.TOMATO, 1.2)
	draw_circle(START, 3.0, Color.DEEP_SKY_BLUE)
	draw_circle(goal, 3.0, Color.GOLD)


func _unhandled_input(event: InputEvent) -> void:
	var mouse := make_input_local(event) as InputEventMouse
	if mouse and mouse.button_mask & MOUSE_BUTTON_MASK_LEFT:
		dig(mouse.position)
	elif mouse and mouse.button_mask & MOUSE_BUTTON_MASK_RIGHT and AREA.has_point(mouse.position):
		goal = mouse.position
		_is_stale = true
	elif event.is_action_pressed("ui_select"):
		show_cells = not show_cells
		queue_redraw()


func get_statistics() -> String:
	return "%d cells; %s" % [tree.cell_count(), "the way is open" if is_goal_reached else "dig on to the goal"]


func dig(center: Vector2) -> void:
	var brush := Rect2(center, Vector2.ZERO).grow(BRUSH_RADIUS + 1.0)
	var pixels := Rect2i(brush.intersection(AREA))
	for y: int in range(pixels.position.y, pixels.end.y):
		for x: int in range(pixels.position.x, pixels.end.x):
			if center.distance_to(Vector2(x, y)) < BRUSH_RADIUS:
				_ground.set_pixel(x, y, Color(0, 0, 0, 0))
	# Splitting only ever adds cells, so first take back those that are now all air.
	tree.merge_in_box(brush, func(cell: QuadTreeQuadrant) -> bool: return _is_air(tree.cell_box(cell)))
	_is_stale = true


func _is_air(box: Rect2) -> bool:
	return _ground.get_region(box).is_invisible()


func _find_path() -> void:
	var centers := tree.leaf_centers()
	var colors := tree.leaf_colors(_ground, AREA)
	var graph := AStar2D.new()
	for leaf: int in centers.size():
		graph.add_point(leaf, centers[leaf])
	var pairs := tree.leaf_adjacency()
	for pair: int in range(0, pairs.size(), 2):
		if colors[pairs[pair]].a == 0.0 and colors[pairs[pair + 1]].a == 0.0:
			graph.connect_points(pairs[pair], pairs[pair + 1])

	var last := tree.leaf_index_at(goal)
	var leaves := graph.get_id_path(tree.leaf_index_at(START), last, true)
	is_goal_reached = last in leaves
	path = _through_doorways(leaves, centers)
	if is_goal_reached:
		path.append(goal)


## A line between the centres of a large leaf and a small one could cut a corner, so go by the sides that they share.
func _through_doorways(leaves: PackedInt64Array, centers: PackedVector2Array) -> PackedVector2Array:
	var spans := tree.leaf_spans()
	var points := PackedVector2Array([START])
	for step: int in range(1, leaves.size()):
		var from := Rect2(centers[leaves[step - 1]], Vector2.ZERO).grow(spans[leaves[step - 1]])
		var to := Rect2(centers[leaves[step]], Vector2.ZERO).grow(spans[leaves[step]])
		points.append((from.position.max(to.position) + from.end.min(to.end)) / 2.0)
	return points


## Hills of layered soil, with caves.
func _paint_ground() -> void:
	var noise := FastNoiseLite.new()
	noise.frequency = 0.012
	noise.fractal_octaves = 2
	for x: int in PIXELS:
		var surface := 62 + int(noise.get_noise_1d(x) * 30.0)
		for y: int in range(surface, PIXELS):
			var grain := noise.get_noise_2d(x, y)
			var soil := Color.SADDLE_BROWN.darkened(y / 600.0 + 0.08 * signf(sin(y * 0.2 + grain * 4.0)))
			if y < surface + 20 or grain < 0.42:
				_ground.set_pixel(x, y, Color.OLIVE_DRAB if y < surface + 4 else soil)
