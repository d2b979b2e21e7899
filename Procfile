worker: wallgo run
