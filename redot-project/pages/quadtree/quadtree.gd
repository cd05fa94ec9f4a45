extends Node2D
## Splits a QuadTree wherever a picture has a chosen colour: by a Callable, or natively.

enum Way { ON_CELL, ON_COLOR, ON_DETAIL, ON_CONDITION }

const TITLE: String = "Quadtree"
const KEYS: String = "Click: choose a colour   Up, Down: depth   Space: next way to split"

const PIXELS := 256
const AREA := Rect2(352, 56, 576, 576)
const TOLERANCE := 0.2

var tree := QuadTree.new()
var chosen_color := Color.ORANGE_RED
var way := Way.ON_CELL

var _image := _paint_picture()
var _texture := ImageTexture.create_from_image(_image)
var _split_usec := 0


func _ready() -> void:
	tree.root = QuadTreeQuadrant.new()
	tree.root.center = AREA.get_center()
	tree.root.span = AREA.size.x / 2.0
	tree.maximum_depth = 6
	_split()


func _draw() -> void:
	draw_texture_rect(_texture, AREA, false)
	draw_multiline(tree.gen_lines(), Color.DEEP_SKY_BLUE)


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseButton and event.is_pressed():
		var point := (make_input_local(event) as InputEventMouseButton).position
		if not AREA.has_point(point):
			return
		chosen_color = _image.get_pixelv(_to_pixels(point))
	elif event.is_action_pressed("ui_up"):
		tree.maximum_depth = mini(tree.maximum_depth + 1, 8)
	elif event.is_action_pressed("ui_down"):
		tree.maximum_depth = maxi(tree.maximum_depth - 1, 0)
	elif event.is_action_pressed("ui_select"):
		way = (way + 1) % Way.size() as Way
	else:
		return
	_split()


func get_statistics() -> String:
	var method: String = "split_" + Way.find_key(way).to_lower()
	return "%s: %d cells, depth %d, %.2f ms" % [method, tree.cell_count(), tree.find_depth(), _split_usec / 1000.0]


func _split() -> void:
	tree.merge_cell(tree.root)
	var start := Time.get_ticks_usec()
	match way:
		Way.ON_CELL:
			tree.split_on_cell(_has_chosen_color)
		Way.ON_COLOR:
			tree.split_on_color(_image, AREA, chosen_color, TOLERANCE)
		Way.ON_DETAIL:
			tree.split_on_detail(_image, AREA)
		Way.ON_CONDITION:
			tree.split_on_condition(func() -> bool: return true)
	_split_usec = Time.get_ticks_usec() - start
	queue_redraw()


## Any rule can go here. This one is what `split_on_color` does natively.
func _has_chosen_color(cell: QuadTreeQuadrant) -> bool:
	var first := _to_pixels(cell.center - Vector2.ONE * cell.span)
	var end := _to_pixels(cell.center + Vector2.ONE * cell.span)
	for y: int in range(first.y, end.y):
		for x: int in range(first.x, end.x):
			var difference := _image.get_pixel(x, y) - chosen_color
			if absf(difference.r) + absf(difference.g) + absf(difference.b) <= TOLERANCE:
				return true
	return false


func _to_pixels(point: Vector2) -> Vector2i:
	return Vector2i((point - AREA.position) * PIXELS / AREA.size)


## A flower on a dark ground.
static func _paint_picture() -> Image:
	var image := Image.create(PIXELS, PIXELS, false, Image.FORMAT_RGB8)
	image.fill(Color(0.07, 0.09, 0.15))
	for y: int in PIXELS:
		for x: int in PIXELS:
			var offset := Vector2(x, y) / PIXELS - Vector2(0.5, 0.5)
			var petal := 0.3 + 0.13 * cos(5.0 * offset.angle() + 1.0)
			if offset.length() < 0.08:
				image.set_pixel(x, y, Color.GOLD)
			elif offset.length() < petal:
				image.set_pixel(x, y, Color.ORANGE_RED if offset.length() > petal - 0.035 else Color.DARK_SLATE_BLUE)
	return image
