extends RefCounted
## Grass, flowers and rocks, made by code.

const Sketch := preload("sketch.gd")

const ROOTS := Color(0.24, 0.33, 0.13)
const TIPS := Color(0.47, 0.56, 0.24)
const STRAW := Color(0.66, 0.63, 0.36)


## A tuft of bent blades, and one of a few wide, straight ones.
static func grass(material: Material) -> Array[Mesh]:
	return [_tuft(30, 0.011, 2).finish(material), _tuft(9, 0.035, 1).finish(material)]


static func flowers(material: Material, petals: Color) -> Array[Mesh]:
	var sketch := Sketch.new()
	for _flower: int in 5:
		var foot := sketch.jitter() * Vector3(0.5, 0.0, 0.5)
		var head := foot + Vector3.UP * 0.5 + sketch.jitter() * 0.14
		sketch.limb(foot, head, Vector2(0.006, 0.004), 2, ROOTS)
		sketch.cone(head + Vector3.UP * 0.012, head.y, 0.03, 6, petals)
	return [sketch.finish(material)]


static func rock() -> Array[Mesh]:
	var noise := FastNoiseLite.new()
	noise.frequency = 0.03
	noise.fractal_octaves = 6
	noise.fractal_gain = 0.8
	var grain := noise.get_seamless_image(256, 256)
	var bumps: Image = grain.duplicate()
	bumps.bump_map_to_normal_map(4.0)
	bumps.generate_mipmaps()
	grain.convert(Image.FORMAT_RGB8)
	grain.adjust_bcs(1.45, 0.9, 1.0)
	grain.generate_mipmaps()
	var stone := StandardMaterial3D.new()
	stone.albedo_texture = ImageTexture.create_from_image(grain)
	stone.normal_enabled = true
	stone.normal_texture = ImageTexture.create_from_image(bumps)
	stone.uv1_scale = Vector3.ONE * 0.5
	stone.uv1_triplanar_sharpness = 6.0
	stone.uv1_triplanar = true
	stone.vertex_color_use_as_albedo = true
	stone.vertex_color_is_srgb = true
	return [_boulder(36).finish(stone), _boulder(8).finish(stone)]


static func _tuft(blades: int, half_width: float, joints: int) -> Sketch:
	var sketch := Sketch.new()
	for _blade: int in blades:
		var foot := sketch.jitter() * Vector3(0.5, 0.0, 0.5)
		var lean := Vector3.RIGHT.rotated(Vector3.UP, sketch.random.randf() * TAU)
		var height := sketch.random.randf_range(0.2, 0.5)
		var bend := sketch.random.randf_range(0.1, 0.8)
		var tip := TIPS.lerp(STRAW, sketch.random.randf() ** 4)
		var corners: Array[int] = []
		for step: int in 2 * joints + 1:
			var along := sqrt(floorf(step / 2.0) / joints)
			var across := lean.cross(Vector3.UP) * half_width * (1.0 - along ** 4) * (1 if step % 2 else -1)
			var place := foot + (Vector3.UP * along + lean * bend * along ** 3) * height + across
			# Blades are lit nearly as the ground is, so that they fade into it.
			corners.append(sketch.corner(place, Vector3.UP + lean * 0.25, ROOTS.lerp(tip, along)))
		sketch.strip(corners)
	return sketch


## A ball that flat faces have been split off.
static func _boulder(sides: int) -> Sketch:
	var sketch := Sketch.new()
	var splits: Array[Plane] = []
	for _split: int in 22:
		splits.append(Plane(sketch.jitter().normalized(), sketch.random.randf_range(0.62, 0.9)))
	for ring: int in sides >> 1:
		var corners: Array[int] = []
		for step: int in 2 * sides + 2:
			var tilted := Vector3.UP.rotated(Vector3.RIGHT, TAU * (ring + 1 - step % 2) / sides)
			var place := tilted.rotated(Vector3.UP, TAU * (step >> 1) / sides)
			var normal := place
			for split: Plane in splits:
				if split.is_point_over(place):
					normal = split.normal + place * 0.15
					place *= split.d / split.normal.dot(place)
			var color := Color(0.36, 0.4, 0.27).lerp(Color(0.58, 0.59, 0.57), smoothstep(-0.1, 0.5, place.y))
			# The sketch makes colours linear, and a standard material needs sRGB to look alike on every renderer.
			corners.append(sketch.corner(place * Vector3(1.2, 0.8, 0.95), normal, color.linear_to_srgb()))
		sketch.strip(corners)
	return sketch
