extends RefCounted
## Trees made by code, each at three levels of detail.

const Sketch := preload("sketch.gd")

const SPRUCE_HEIGHT := 17.0
const NEEDLES := Color(0.25, 0.36, 0.2)
const SPRUCE_BARK := Color(0.23, 0.2, 0.16)
const BIRCH_CROWN := Vector3(0.0, 7.0, 0.0)
const LEAVES := Color(0.5, 0.6, 0.22)
const BIRCH_BARK := Color(0.76, 0.74, 0.68)
const GOLDEN_ANGLE := 2.4
## The picture has a spray of needles on the left, and one of leaves on the right, each this wide and high.
const SPRAY := 256


## `leafy` shows the picture of `sprays()`, and `plain` only colours.
static func spruce(leafy: Material, plain: Material) -> Array[Mesh]:
	var far := Sketch.new()
	for tier: Vector3 in [Vector3(0.62, 0.1, 3.4), Vector3(0.82, 0.36, 2.5), Vector3(1.0, 0.62, 1.5)]:
		far.cone(Vector3.UP * SPRUCE_HEIGHT * tier.x, SPRUCE_HEIGHT * tier.y, tier.z, 4, NEEDLES.darkened(0.14))
	return [_spruce(170, 2).finish(leafy), _spruce(56, 1).finish(leafy), far.finish(plain)]


static func birch(leafy: Material, plain: Material) -> Array[Mesh]:
	var far := Sketch.new()
	far.cone(BIRCH_CROWN + Vector3.UP * 4.0, BIRCH_CROWN.y + 1.0, 3.0, 5, LEAVES.darkened(0.2))
	far.limb(Vector3.UP * 2.0, BIRCH_CROWN + Vector3.UP, Vector2(2.2, 2.9), 5, LEAVES.darkened(0.25))
	return [_birch(16, 0.75, 6).finish(leafy), _birch(3, 1.5, 3).finish(leafy), far.finish(plain)]


static func sprays() -> Texture2D:
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var picture := Image.create_empty(2 * SPRAY, SPRAY, false, Image.FORMAT_RGBA8)
	picture.fill(Color(0.7, 0.7, 0.6, 0.0))
	_stroke(picture, Vector2(0.5 * SPRAY, 0.0), Vector2.DOWN * SPRAY * 0.9, 4, Color(0.6, 0.5, 0.45))
	for twig: int in 34:
		var root := Vector2(0.5, 0.1 + twig / 42.0) * SPRAY
		var length := SPRAY * minf(0.25 + twig * 0.04, 0.72 - twig * 0.017) * random.randf_range(0.6, 1.0)
		var heading := Vector2.DOWN.rotated(random.randf_range(0.6, 0.9) * (1 if twig % 2 else -1))
		for along: int in int(length):
			var shade := random.randf_range(0.45, 0.75) + 0.25 * along / length
			var needle := heading.rotated(random.randf_range(-1.1, 1.1)) * 9.0
			_stroke(picture, root + heading * along, needle, 2, Color(shade, shade, shade * 0.8))
	for leaf: int in 130:
		var outward := Vector2.from_angle(random.randf() * TAU)
		var stalk := Vector2(1.5, 0.5) * SPRAY + outward * sqrt(random.randf()) * SPRAY * 0.4
		var shade := Color.WHITE * random.randf_range(0.55, 1.0)
		var heading := outward.rotated(random.randfn())
		_stroke(picture, stalk, heading * 18.0, 3, shade)
		_stroke(picture, stalk + heading * 4.0, heading * 7.0, 8, shade)
	picture.generate_mipmaps()
	return ImageTexture.create_from_image(picture)


static func _stroke(picture: Image, from: Vector2, step: Vector2, width: int, color: Color) -> void:
	for along: int in range(0, ceili(step.length()), 2):
		var middle := from + step.normalized() * along
		picture.fill_rect(Rect2i(middle - Vector2.ONE * width / 2.0, Vector2i.ONE * width), Color(color, 1.0))


static func _spruce(branches: int, joints: int) -> Sketch:
	var sketch := Sketch.new()
	sketch.limb(Vector3.ZERO, Vector3.UP * SPRUCE_HEIGHT, Vector2(0.33, 0.02), 1 + 3 * joints, SPRUCE_BARK)
	for branch: int in branches:
		var height := lerpf(0.21, 0.99, float(branch) / branches)
		var length := (3.7 * (1.0 - height) + 0.5) * sketch.random.randf_range(0.7, 1.1)
		var outward := Vector3.RIGHT.rotated(Vector3.UP, branch * GOLDEN_ANGLE + sketch.random.randf() * 0.6)
		var half_width := (0.25 + length * 0.24) * (2.6 - 0.8 * joints)
		var color := NEEDLES.darkened(sketch.random.randf_range(-0.1, 0.15))
		# Each branch is a drooping tent, lit as if the whole tree were one round thing.
		for side: float in [-1.0, 1.0]:
			var across := outward.cross(Vector3.UP) * side
			var corners: Array[int] = []
			for joint: int in joints + 1:
				var along := float(joint) / joints
				var droop := lerpf(0.95, 0.1, height * height) * along - 0.35 * along * along
				var spine := Vector3.UP * (SPRUCE_HEIGHT * height - droop * length) + outward * length * along
				var normal := outward + Vector3.UP * 0.55
				var shade := color.darkened(0.4 * (1.0 - along) - 0.1 * along)
				corners.append(sketch.corner(spine, normal, shade, Vector2(0.25, along)))
				var edge := spine + (across + Vector3.DOWN * 0.7) * half_width
				corners.append(sketch.corner(edge, normal + across * 0.6, shade, Vector2(0.25 + 0.245 * side, along)))
			sketch.strip(corners)
	return sketch


static func _birch(sprays_a_bough: int, spray_size: float, sides: int) -> Sketch:
	var sketch := Sketch.new()
	var top := BIRCH_CROWN + Vector3(0.3, 3.0, 0.0)
	sketch.limb(Vector3.ZERO, top, Vector2(0.2, 0.03), sides, BIRCH_BARK)
	for bough: int in 22:
		var height := bough / 21.0
		var outward := Vector3.RIGHT.rotated(Vector3.UP, bough * GOLDEN_ANGLE)
		var fork := top * lerpf(0.25, 0.9, height)
		var tip := fork + outward * 2.3 * sin(0.8 + 2.2 * height) + Vector3.UP * 1.4
		if sides > 3:
			sketch.limb(fork, tip, Vector2(0.06, 0.015), 3, BIRCH_BARK.darkened(0.4))
		for _spray: int in sprays_a_bough:
			var middle := tip + sketch.jitter() * (1.8 - spray_size)
			var plane := Basis.from_euler(sketch.jitter() * PI)
			var color := LEAVES.darkened(0.45 - 0.13 * middle.distance_to(BIRCH_CROWN) + 0.1 * sketch.random.randf())
			var corners: Array[int] = []
			for uv: Vector2 in [Vector2(0, 0), Vector2(1, 0), Vector2(0, 1), Vector2(1, 1)]:
				var place := middle + plane * Vector3(2.0 * uv.x - 1.0, 0.0, 2.0 * uv.y - 1.0) * spray_size
				var normal := (place - BIRCH_CROWN).normalized() + (place - tip) * 0.5 + Vector3.UP * 0.6
				corners.append(sketch.corner(place, normal, color, Vector2(0.5 + 0.5 * uv.x, uv.y)))
			sketch.strip(corners)
	return sketch
