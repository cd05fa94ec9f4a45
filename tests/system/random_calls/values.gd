extends RefCounted
## Random values that are not objects. Most are plain and small, so that calls succeed and build something to break.
##
## An odd size is either small or absurd: one that is merely large would be slow, and rightly so.

const PLAIN_INTS = [0, 0, 1, 1, 1, 2, 2, 3, 3, 4, 5, 8, 16]
const ODD_INTS = [-1, -2, 31, 32, 33, 65536, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF, 1 << 32, 0x7FFFFFFFFFFFFFFF, 1 << 63]
const ODD_SIDES = [-1, 0, 1, 65537, 0x7FFFFFFF, -0x80000000]
const ODD_FLOATS = [0.0, -0.0, -1.0, 1e-45, 1e-30, 1e-9, 1e9, 1e18, 1e30, -1e30, 3.4e38, 1e300, INF, -INF, NAN]
const LENGTHS = [0, 1, 1, 2, 3, 4, 4, 9, 9, 25]
const KEYS = ["height_range", "cell_size", "size", "sample_type", "nodata", "refine", "crop", "center", "span", "", 0]

## Every path is inside the scratch project.
const FILES = ["hills.tif", "hills.tif", "hills.png", "out.qland", "out.qland", "out.tif", "out.exr", "out.r16"]
const ODD_TEXTS = ["", "res://files", "res://files/none/out.qland", "uid://none", 'res://files/%s ü\n".png', "1"]

const PACKED = {
	TYPE_PACKED_BYTE_ARRAY: TYPE_INT,
	TYPE_PACKED_INT32_ARRAY: TYPE_INT,
	TYPE_PACKED_INT64_ARRAY: TYPE_INT,
	TYPE_PACKED_FLOAT32_ARRAY: TYPE_FLOAT,
	TYPE_PACKED_FLOAT64_ARRAY: TYPE_FLOAT,
	TYPE_PACKED_STRING_ARRAY: TYPE_STRING,
	TYPE_PACKED_VECTOR2_ARRAY: TYPE_VECTOR2,
	TYPE_PACKED_VECTOR3_ARRAY: TYPE_VECTOR3,
	TYPE_PACKED_COLOR_ARRAY: TYPE_COLOR,
}

var random := RandomNumberGenerator.new()
## The share of values that are odd.
var oddness := 0.0
## The arrays of one call mostly share their length.
var length := 1


func chance(share):
	return random.randf() < share


func one_of(choices):
	return choices[random.randi() % choices.size()]


func is_odd():
	return chance(oddness)


## Of any type. Through the stand-in for Redot, a Projection is of a type that gdext does not know.
func anything(depth := 0):
	var type = TYPE_PROJECTION if chance(0.1) else random.randi() % TYPE_MAX
	return null if depth > 2 else of_type(type, depth + 1)


func of_type(type, depth := 0):
	var value = type_convert(null, type)
	match type:
		TYPE_BOOL:
			value = chance(0.5)
		TYPE_INT:
			value = one_of(ODD_INTS if is_odd() else PLAIN_INTS)
		TYPE_FLOAT:
			value = one_of(ODD_FLOATS) if is_odd() else one_of([0.5, 1.0, 4.0, random.randf(), random.randf() * 8.0])
		TYPE_STRING, TYPE_STRING_NAME:
			value = one_of(ODD_TEXTS) if is_odd() else "res://files/" + one_of(FILES)
		TYPE_VECTOR2, TYPE_VECTOR3:
			for axis in 2 if type == TYPE_VECTOR2 else 3:
				value[axis] = _coordinate()
		TYPE_VECTOR2I, TYPE_VECTOR3I:
			var side = one_of([2, 2, 3, 5, 33])
			for axis in 2 if type == TYPE_VECTOR2I else 3:
				value[axis] = one_of(ODD_SIDES) if is_odd() else side
			# What follows a size is often that many heights.
			length = side * side
		TYPE_RECT2, TYPE_AABB:
			value.position = of_type(typeof(value.position))
			for axis in 2 if type == TYPE_RECT2 else 3:
				value.size[axis] = of_type(TYPE_FLOAT)
		TYPE_RECT2I:
			value = Rect2i(of_type(TYPE_VECTOR2I) if chance(0.3) else Vector2i.ZERO, of_type(TYPE_VECTOR2I))
		TYPE_TRANSFORM2D:
			value = Transform2D(random.randf() * TAU, of_type(TYPE_VECTOR2))
			value.x = of_type(TYPE_VECTOR2) if is_odd() else value.x
		TYPE_TRANSFORM3D:
			value = Transform3D(Basis(Vector3.UP, random.randf() * TAU), of_type(TYPE_VECTOR3))
			value.basis[random.randi() % 3] *= of_type(TYPE_VECTOR3) if is_odd() else Vector3.ONE
		TYPE_PLANE:
			value = Plane(of_type(TYPE_VECTOR3), _coordinate())
		TYPE_COLOR:
			value = Color(_coordinate(), random.randf(), random.randf(), of_type(TYPE_FLOAT))
		TYPE_DICTIONARY:
			for _entry in one_of([0, 0, 0, 1, 1, 2]):
				value[one_of(KEYS)] = of_type(one_of([TYPE_VECTOR2, TYPE_INT])) if chance(0.5) else anything(depth)
		TYPE_ARRAY:
			value = range(random.randi() % 4).map(func(_item): return anything(depth))
		_:
			if type in PACKED:
				value = type_convert(items(of_type.bind(PACKED[type])), type)
	return value


## As many results of `make` as this call's arrays are long. Few are odd, or no long array would be accepted.
func items(make):
	var usual = oddness
	oddness /= 4.0
	var made = range(one_of(LENGTHS) if chance(usual) else length).map(func(_item): return make.call())
	oddness = usual
	return made


## A copy of what a call gave, perhaps with one part changed or cut off.
func damaged(value, depth := 0):
	if typeof(value) < TYPE_DICTIONARY:
		return value if depth == 0 else of_type(typeof(value)) if chance(0.5) else anything(depth)
	var copy = type_convert([] + Array(value), typeof(value)) if value is not Dictionary else value.duplicate()
	if copy.is_empty() or depth == 0 and chance(0.5):
		return copy
	var key = one_of(copy.keys()) if copy is Dictionary else random.randi() % copy.size()
	if copy is not Dictionary and chance(0.2):
		copy.resize(key)
	else:
		copy[key] = of_type(PACKED[typeof(copy)]) if typeof(copy) in PACKED else damaged(copy[key], depth + 1)
	return copy


func image():
	if is_odd():
		return Image.new()
	var format = random.randi() % Image.FORMAT_MAX if chance(0.5) else one_of([Image.FORMAT_L8, Image.FORMAT_RGBA8])
	var picture = Image.create(one_of([1, 2, 4, 4, 5, 16]), one_of([1, 2, 4, 4, 5, 16]), chance(0.2), format)
	var bytes = picture.get_data()
	for byte in bytes.size():
		bytes[byte] = random.randi()
	picture.set_data(picture.get_width(), picture.get_height(), picture.has_mipmaps(), format, bytes)
	return picture


func _coordinate():
	return one_of(ODD_FLOATS) if chance(oddness / 2.0) else one_of([0.0, 1.0, -1.0, random.randf_range(-4.0, 4.0)])
