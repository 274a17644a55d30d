<?xml version="1.0" encoding="UTF-8"?>
<xrgb>
  <models>
    <model name="Roof" DisplayAs="Poly Line" StringType="RGB Nodes" parm2="100" NumPoints="3" PointData="0,0,0,2,1,0,4,0,0" ScaleX="100" ScaleY="100" ScaleZ="100" WorldPosX="0" WorldPosY="200" StartChannel="!Yard:1"/>
    <model name="Gutter" DisplayAs="Single Line" StringType="RGB Nodes" parm1="1" parm2="80" WorldPosX="20" WorldPosY="185" X2="360" Y2="0" StartChannel="&gt;Roof:1"/>
    <model name="Wreath" DisplayAs="Circle" StringType="RGB Nodes" parm1="1" parm2="36" ScaleX="1.5" ScaleY="1.5" WorldPosX="200" WorldPosY="240" StartChannel="&gt;Gutter:1"/>
    <model name="Path" DisplayAs="Arches" StringType="RGB Nodes" parm1="3" parm2="40" WorldPosX="20" WorldPosY="0" X2="360" Y2="0" Height="1" StartChannel="&gt;Wreath:1"/>
    <model name="Fir" DisplayAs="Tree 180" StringType="RGB Nodes" parm1="8" parm2="40" parm3="1" ScaleX="2" ScaleY="2" ScaleZ="2" WorldPosX="490" WorldPosY="120" StartChannel="&gt;Path:1"/>
    <model name="Topper" DisplayAs="Star" StringType="RGB Nodes" parm1="1" parm2="50" parm3="5" ScaleX="1.3" ScaleY="1.3" WorldPosX="490" WorldPosY="275" StartChannel="&gt;Fir:1"/>
    <model name="Sign" DisplayAs="Horiz Matrix" StringType="RGB Nodes" parm1="1" parm2="256" parm3="8" ScaleX="4.5" ScaleY="4.5" WorldPosX="200" WorldPosY="130" StartChannel="&gt;Topper:1"/>
  </models>
  <modelGroups>
    <modelGroup name="House" models="Roof,Gutter,Wreath,Sign"/>
    <modelGroup name="All" models="House,Path,Fir,Topper"/>
  </modelGroups>
</xrgb>
