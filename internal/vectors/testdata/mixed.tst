; Cases in the format of Arm's directed tests.

func=expf op1=3f800000 result=402df854.58a errno=0
func=expf op1=c0000000 result=3e0a9555.1df error=0
func=expf op1=c2c80000 result=0000001a.8c1 status=ux maybeerror=underflow
func=expf op1=43000000 result=7f800000 error=overflow
func=logf op1=c0400000 result=7fc00001 errno=EDOM status=i
+op1=c0a00000
func=powf op1=40400000 op2=40000000 result=41100000 errno=0
func=exp op1=3ff00000.00000000 result=4005bf0a.8b145769.535 errno=0
