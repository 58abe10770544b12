exports.PLANTED = 0.75;
