extends SceneTree
## Twice reaches each function that a stand-in may take away, and then does something that needs none of them.
## Classes are made by name, so that the script also runs when the library has not loaded.


func _initialize():
	quit()
	if not ClassDB.class_exists("QuadTree"):
		printerr("not loaded")
		return
	printerr("started")
	_reach_each()
	_reach_each()
	var index = ClassDB.instantiate("SpatialIndex3D")
	index.add_ball(Vector3.ZERO, 1.0)
	printerr(index.size(), " ball added")


func _reach_each():
	ClassDB.instantiate("CdlodHeightmap").from_image(Image.create(4, 4, false, Image.FORMAT_RF))
	ClassDB.instantiate("SpatialIndex2D").set_balls([Vector2.ONE], [1.0])
	ClassDB.instantiate("QuadTree").root = ClassDB.instantiate("QuadTreeQuadrant")
