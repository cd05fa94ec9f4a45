# renderers: forward_plus
extends TestCase
## Motion vectors, which TAA and FSR 2 rely on.

const Stage := preload("stage.gd")


func test_ground_stands_still_when_its_patches_change() -> void:
	var stage := Stage.new(self, Stage.flat_map(513), Vector2i(192, 192))
	var target := stage.add_target(Vector3.ZERO)
	stage.terrain.viewers = [target]
	stage.camera.transform = Transform3D(Basis(Vector3.RIGHT, -PI / 2.0), Vector3.UP * 200.0)
	stage.use_taa = true
	stage.debug_draw = Viewport.DEBUG_DRAW_MOTION_VECTORS
	await frames(4)
	var still: Image = await stage.picture()

	target.position.x = -150.0
	check(_difference(await stage.picture(), still) < 0.1, "when the viewer moves")
	stage.terrain.position.x = 40.0
	check(_difference(await stage.picture(), still) > 1.0, "real motion shows")


func _difference(a: Image, b: Image) -> float:
	return a.compute_image_metrics(b, false).mean
