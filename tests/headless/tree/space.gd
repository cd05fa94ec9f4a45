extends RefCounted
## Lets one test run on a QuadTree and on an OcTree.

var axes: int
var child_count: int
var tree_name: String
var cell_name: String


func _init(axis_count: int) -> void:
	axes = axis_count
	child_count = 1 << axes
	tree_name = "QuadTree" if axes == 2 else "OcTree"
	cell_name = "QuadTreeQuadrant" if axes == 2 else "OcTreeOctant"


static func both() -> Array:
	return [new(2), new(3)]


## In 2D the third number is dropped.
func vector(x: float, y: float, z := 0.0) -> Variant:
	return Vector2(x, y) if axes == 2 else Vector3(x, y, z)


func all(value: float) -> Variant:
	return vector(value, value, value)


func packed(points: Array) -> Variant:
	return PackedVector2Array(points) if axes == 2 else PackedVector3Array(points)


func box(position: Variant, size: Variant) -> Variant:
	return Rect2(position, size) if axes == 2 else AABB(position, size)


func new_cell() -> RefCounted:
	return ClassDB.instantiate(cell_name)


## A tree of one cell.
func new_tree(span := 64.0, depth := 8, root: RefCounted = null) -> RefCounted:
	var tree: RefCounted = ClassDB.instantiate(tree_name)
	tree.root = root if root else new_cell()
	tree.root.span = span
	tree.maximum_depth = depth
	return tree


func full_tree(span: float, depth: int, root: RefCounted = null) -> RefCounted:
	var tree := new_tree(span, depth, root)
	tree.split_on_condition(func(): return true)
	return tree


func uneven_tree(random: RandomNumberGenerator) -> RefCounted:
	var tree := new_tree(64.0, 7 - axes)
	tree.split_on_cell(func(cell): return cell.is_root() or random.randf() < 1.0 / axes - 0.08)
	return tree


## A point with whole coordinates, so that it is often on a border, and sometimes outside an uneven tree.
func random_point(random: RandomNumberGenerator) -> Variant:
	return vector(random.randi_range(-18, 18), random.randi_range(-18, 18), random.randi_range(-18, 18)) * 4.0


func serialize(tree: RefCounted) -> Array:
	return QuadTree.json_serialize(tree) if axes == 2 else OcTree.json_serialize(tree)


func deserialize(save: Array) -> RefCounted:
	if axes == 2:
		return QuadTree.json_deserialize(save)
	return OcTree.json_deserialize(save)


## Every cell in pre-order, found through `children` alone.
static func cells_under(cell: RefCounted) -> Array:
	var cells := [cell]
	for child in cell.children:
		cells.append_array(cells_under(child))
	return cells


static func places(tree: RefCounted) -> Array:
	return cells_under(tree.root).map(func(cell): return [cell.center, cell.span])


static func seeded(number: int) -> RandomNumberGenerator:
	var random := RandomNumberGenerator.new()
	random.seed = number
	return random


static func through_text(save: Array) -> Array:
	return JSON.parse_string(JSON.stringify(save))
