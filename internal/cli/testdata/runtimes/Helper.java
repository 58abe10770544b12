class Helper { static float planted = 0.75f; }
